# max_pool2d raises RuntimeError (8+ elements, a strided view, narrow integers, unsigned integers)
# Found by fuzzops on torch 2.13.0+cpu. Exits with 0 once the bug is gone.
import numpy as np
import torch
import torch.nn.functional as F

print('expected: a uint8 tensor of shape (1, 1, 2, 64)')
print('actual, when found: RuntimeError: Expected input_depth * input_height * input_width <= std::numeric_limits<integer_t>::max() to be true, but got false.  (Could this error message be improved?  If so, please report an enhancement request to PyTorch.)', flush=True)
x = torch.from_numpy(np.full((128,), 1, 'uint8')).as_strided((1, 1, 2, 64), (128, 1, 64, 1), 0)
result = F.max_pool2d(x, (1, 1), None, (0, 0), (1, 1), False, False)
print('actual:', result.numpy(force=True))
