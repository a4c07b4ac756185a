# fractional_max_pool3d raises RuntimeError
# Found by fuzzops on torch 2.13.0+cpu. Exits with 0 once the bug is gone.
import numpy as np
import torch
import torch.nn.functional as F

print('expected: [1.0]')
print('actual, when found: RuntimeError: fractional_max_pool3d_out(): pool time 1 too large relative to input time 1', flush=True)
x = torch.from_numpy(np.array([[[[1.0]]]], 'float32'))
samples = torch.from_numpy(np.array([[[0.5, 0.5, 0.5]]], 'float32'))
result = F.fractional_max_pool3d(x, (1, 1, 1), (1, 1, 1), return_indices=False, _random_samples=samples)
print('actual:', result.numpy(force=True))
