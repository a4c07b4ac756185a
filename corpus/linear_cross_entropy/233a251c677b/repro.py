# linear_cross_entropy accepts an invalid range (label_smoothing)
# Found by fuzzops on torch 2.13.0+cpu. Exits with 0 once the bug is gone.
import numpy as np
import torch
import torch.nn.functional as F

x = torch.from_numpy(np.array([[1.0]], 'float32'))
linear_weight = torch.from_numpy(np.array([[1.0]], 'float32'))
target = torch.from_numpy(np.array([0], 'int64'))
print('expected: an exception: label_smoothing lies between 0 and 1')
try:
    result = F.linear_cross_entropy(x, linear_weight, target, linear_bias=None, weight=None, reduction='none', ignore_index=-100, label_smoothing=-0.5, options=None)
    print('actual:', repr(result))
except Exception as error:
    print('actual:', repr(error))
else:
    raise SystemExit(1)
