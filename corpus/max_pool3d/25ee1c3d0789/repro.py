# max_pool3d raises RuntimeError (8+ elements, a strided view, narrow integers, rank 5+, unsigned integers)
# Found by fuzzops on torch 2.13.0+cpu. Exits with 0 once the bug is gone.
import numpy as np
import torch
import torch.nn.functional as F

print('expected: a uint8 tensor of shape (1, 1, 5, 5, 6)')
print('actual, when found: RuntimeError: Expected input_depth * input_height * input_width <= std::numeric_limits<integer_t>::max() to be true, but got false.  (Could this error message be improved?  If so, please report an enhancement request to PyTorch.)', flush=True)
x = torch.from_numpy(np.full((150,), 1, 'uint8')).as_strided((1, 1, 5, 5, 6), (150, 1, 30, 6, 1), 0)
result = F.max_pool3d(x, (1, 1, 1), None, (0, 0, 0), (1, 1, 1), False, False)
print('actual:', result.numpy(force=True))
