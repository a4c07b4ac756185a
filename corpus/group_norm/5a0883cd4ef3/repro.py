# group_norm raises ValueError
# Found by fuzzops on torch 2.13.0+cpu. Exits with 0 once the bug is gone.
import numpy as np
import torch
import torch.nn.functional as F

print('expected: [[0.0]]')
print('actual, when found: ValueError: Expected more than 1 value per channel when training, got input size [1, 1]', flush=True)
x = torch.from_numpy(np.array([[1.0]], 'float32'))
result = F.group_norm(x, 1, None, None, 1e-05)
print('actual:', result.numpy(force=True))
