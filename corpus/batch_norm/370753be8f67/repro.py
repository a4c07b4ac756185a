# batch_norm raises IndexError (an empty tensor, running_mean, running_var, weight)
# Found by fuzzops on torch 2.13.0+cpu. Exits with 0 once the bug is gone.
import numpy as np
import torch
import torch.nn.functional as F

print('expected: an empty float32 tensor of shape (1, 0)')
print('actual, when found: IndexError: select(): index 0 out of range for tensor of size [0] at dimension 0', flush=True)
x = torch.from_numpy(np.zeros((1, 0), 'float32'))
running_mean = torch.from_numpy(np.zeros((0,), 'float32'))
running_var = torch.from_numpy(np.zeros((0,), 'float32'))
weight = torch.from_numpy(np.zeros((0,), 'float32'))
result = (F.batch_norm(x, running_mean, running_var, weight, None, False, 0.1, 1e-05), running_mean, running_var)
print('actual:', result[0].numpy(force=True))
