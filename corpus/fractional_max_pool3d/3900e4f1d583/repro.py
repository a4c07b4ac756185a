# fractional_max_pool3d raises RuntimeError
# Found by fuzzops on torch 2.13.0+cpu. Exits with 0 once the bug is gone.
import numpy as np
import torch
import torch.nn.functional as F

print('expected: [1.0]')
print('actual, when found: RuntimeError: fractional_max_pool3d_out(): pool width 1 too large relative to input width 1', flush=True)
x = torch.from_numpy(np.array([[[[1.0]], [[1.0]]]], 'float32'))
result = F.fractional_max_pool3d(x, (1, 1, 1), (1, 1, 1), return_indices=False, _random_samples=x.new_full((1, 1, 3), 0.5))
print('actual:', result.numpy(force=True))
