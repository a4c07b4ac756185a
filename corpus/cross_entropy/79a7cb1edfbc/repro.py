# cross_entropy accepts an invalid range (label_smoothing, target)
# Found by fuzzops on torch 2.13.0+cpu. Exits with 0 once the bug is gone.
import numpy as np
import torch
import torch.nn.functional as F

x = torch.from_numpy(np.array([[1.0]], 'float32'))
target = torch.from_numpy(np.array([0], 'int64'))
print('expected: an exception: label_smoothing lies between 0 and 1')
try:
    result = F.cross_entropy(x, target, None, ignore_index=-100, reduction='none', label_smoothing=-0.5)
    print('actual:', repr(result))
except Exception as error:
    print('actual:', repr(error))
else:
    raise SystemExit(1)
