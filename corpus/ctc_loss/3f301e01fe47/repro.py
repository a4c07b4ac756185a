# ctc_loss accepts an invalid index
# Found by fuzzops on torch 2.13.0+cpu. Exits with 0 once the bug is gone.
import numpy as np
import torch
import torch.nn.functional as F

x = torch.from_numpy(np.array([[[1.0]]], 'float32'))
targets = torch.from_numpy(np.array([[1]], 'int64'))
input_lengths = torch.from_numpy(np.array([0], 'int64'))
target_lengths = torch.from_numpy(np.array([1], 'int64'))
print('expected: an exception: a label is out of range')
try:
    result = F.ctc_loss(x.log_softmax(2), targets, input_lengths, target_lengths, 0, 'none', False)
    print('actual:', repr(result))
except Exception as error:
    print('actual:', repr(error))
else:
    raise SystemExit(1)
