# view_as_real raises RuntimeError in backward (an empty tensor, complex numbers)
# Found by fuzzops on torch 2.13.0+cpu. Exits with 0 once the bug is gone.
import numpy as np
import torch

print('expected: gradients')
print('actual, when found: RuntimeError: Tensor must have a last dimension with stride 1', flush=True)
x = torch.from_numpy(np.zeros((0,), 'complex64')).requires_grad_()
result = torch.view_as_real(x)
upstream = torch.from_numpy(np.zeros((0, 2), 'float32'))
gradients = torch.autograd.grad(result, [x], upstream, allow_unused=True)
print('actual:', [None if g is None else g.numpy(force=True) for g in gradients])
