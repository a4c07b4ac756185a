# affine_grid raises ValueError (an empty tensor)
# Found by fuzzops on torch 2.13.0+cpu. Exits with 0 once the bug is gone.
import numpy as np
import torch
import torch.nn.functional as F

print('expected: an empty float32 tensor of shape (0, 1, 1, 2)')
print('actual, when found: ValueError: Expected non-zero, positive output size. Got (0, 1, 1, 1)', flush=True)
theta = torch.from_numpy(np.zeros((0, 2, 3), 'float32'))
result = F.affine_grid(theta, (0, 1, 1, 1), False)
print('actual:', result.numpy(force=True))
