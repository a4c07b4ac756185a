# ctc_loss dies with SIGABRT (invalid count)
# Found by fuzzops on oneflow 0.9.0. Exits with 0 once the bug is gone.
import numpy as np
import oneflow as flow
import oneflow.nn.functional as F

print('expected: an exception: a target length is out of range')
print('actual, when found: the process ends with SIGABRT: Check failed: max_target_length >= target_lengths_ptr[b] (1 vs. 2)', flush=True)
x = flow.tensor(np.array([[[1.0]]], 'float32'), device='cpu')
targets = flow.tensor(np.array([[0]], 'int64'), device='cpu')
input_lengths = flow.tensor(np.array([0], 'int64'), device='cpu')
target_lengths = flow.tensor(np.array([2], 'int64'), device='cpu')
try:
    result = flow.nn.CTCLoss(0, 'none', False)(F.log_softmax(x, 2), targets, input_lengths, target_lengths)
    print('actual:', repr(result))
except Exception as error:
    print('actual:', repr(error))
