# remainder raises RuntimeError in backward (scalar x)
# Found by fuzzops on torch 2.13.0+cpu. Exits with 0 once the bug is gone.
import numpy as np
import torch

print('expected: gradients')
print('actual, when found: RuntimeError: derivative for aten::remainder is not implemented', flush=True)
other = torch.from_numpy(np.array([1.0], 'float32')).requires_grad_()
result = 1 % other
upstream = torch.from_numpy(np.array([1.0], 'float32'))
gradients = torch.autograd.grad(result, [other], upstream, allow_unused=True)
print('actual:', [None if g is None else g.numpy(force=True) for g in gradients])
