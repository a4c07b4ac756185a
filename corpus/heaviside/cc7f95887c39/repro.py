# heaviside raises RuntimeError in backward
# Found by fuzzops on torch 2.13.0+cpu. Exits with 0 once the bug is gone.
import numpy as np
import torch

print('expected: gradients')
print('actual, when found: RuntimeError: derivative for aten::heaviside is not implemented', flush=True)
x = torch.from_numpy(np.array([1.0], 'float32')).requires_grad_()
other = torch.from_numpy(np.array([1.0], 'float32'))
result = torch.heaviside(x, other)
upstream = torch.from_numpy(np.array([1.0], 'float32'))
gradients = torch.autograd.grad(result, [x], upstream, allow_unused=True)
print('actual:', [None if g is None else g.numpy(force=True) for g in gradients])
