# pdist dies with SIGFPE in backward (8+ elements, an empty tensor)
# Found by fuzzops on torch 2.13.0+cpu. Exits with 0 once the bug is gone.
import numpy as np
import torch
import torch.nn.functional as F

print('expected: gradients')
print('actual, when found: the process ends with SIGFPE', flush=True)
x = torch.from_numpy(np.zeros((0, 8), 'float32')).requires_grad_()
result = F.pdist(x, 2.0)
upstream = torch.from_numpy(np.zeros((0,), 'float32'))
gradients = torch.autograd.grad(result, [x], upstream, allow_unused=True)
print('actual:', [None if g is None else g.numpy(force=True) for g in gradients])
