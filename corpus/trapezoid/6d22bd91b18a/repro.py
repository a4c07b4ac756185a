# trapezoid raises RuntimeError in backward (an empty tensor)
# Found by fuzzops on torch 2.13.0+cpu. Exits with 0 once the bug is gone.
import numpy as np
import torch

print('expected: gradients')
print('actual, when found: RuntimeError: element 0 of tensors does not require grad and does not have a grad_fn', flush=True)
x = torch.from_numpy(np.zeros((0,), 'float32')).requires_grad_()
result = torch.trapezoid(x, dx=1, dim=-1)
upstream = torch.from_numpy(np.array(1.0, 'float32'))
gradients = torch.autograd.grad(result, [x], upstream, allow_unused=True)
print('actual:', [None if g is None else g.numpy(force=True) for g in gradients])
