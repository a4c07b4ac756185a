# ctc_loss accepts an invalid count (negative indices)
# Found by fuzzops on oneflow 0.9.0. Exits with 0 once the bug is gone.
import numpy as np
import oneflow as flow
import oneflow.nn.functional as F

x = flow.tensor(np.array([[[1.0]]], 'float32'), device='cpu')
targets = flow.tensor(np.array([[0]], 'int64'), device='cpu')
input_lengths = flow.tensor(np.array([0], 'int64'), device='cpu')
target_lengths = flow.tensor(np.array([-1], 'int64'), device='cpu')
print('expected: an exception: a target length is out of range')
try:
    result = flow.nn.CTCLoss(0, 'none', False)(F.log_softmax(x, 2), targets, input_lengths, target_lengths)
    print('actual:', repr(result))
except Exception as error:
    print('actual:', repr(error))
else:
    raise SystemExit(1)
