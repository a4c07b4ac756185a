# group_norm raises RuntimeError in backward (bias)
# Found by fuzzops on torch 2.13.0+cpu. Exits with 0 once the bug is gone.
import numpy as np
import torch
import torch.nn.functional as F

print('expected: gradients')
print('actual, when found: RuntimeError: tensor does not have a device', flush=True)
x = torch.from_numpy(np.array([[1.0, 1.0]], 'float32'))
bias = torch.from_numpy(np.array([1.0, 1.0], 'float32')).requires_grad_()
result = F.group_norm(x, 1, None, bias, 1e-05)
upstream = torch.from_numpy(np.array([[1.0, 1.0]], 'float32'))
gradients = torch.autograd.grad(result, [bias], upstream, allow_unused=True)
print('actual:', [None if g is None else g.numpy(force=True) for g in gradients])
