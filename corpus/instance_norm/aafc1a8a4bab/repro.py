# instance_norm raises IndexError (an empty tensor, weight)
# Found by fuzzops on torch 2.13.0+cpu. Exits with 0 once the bug is gone.
import numpy as np
import torch
import torch.nn.functional as F

print('expected: an empty float32 tensor of shape (0, 1, 2)')
print('actual, when found: IndexError: select(): index 0 out of range for tensor of size [0] at dimension 0', flush=True)
x = torch.from_numpy(np.zeros((0, 1, 2), 'float32'))
weight = torch.from_numpy(np.array([1.0], 'float32'))
result = F.instance_norm(x, None, None, weight, None, True, 0.1, 1e-05)
print('actual:', result[0].numpy(force=True))
