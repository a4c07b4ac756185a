# fractional_max_pool2d accepts an invalid count
# Found by fuzzops on torch 2.13.0+cpu. Exits with 0 once the bug is gone.
import numpy as np
import torch
import torch.nn.functional as F

x = torch.from_numpy(np.array([[[1.0]]], 'float32'))
samples = torch.from_numpy(np.array([[[1.0, 1.0]]], 'float32'))
print('expected: an exception: a kernel, stride or dilation is not positive')
try:
    result = F.fractional_max_pool2d(x, (0, 0), (1, 1), return_indices=False, _random_samples=samples)
    print('actual:', repr(result))
except Exception as error:
    print('actual:', repr(error))
else:
    raise SystemExit(1)
