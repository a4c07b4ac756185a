# index_fill raises IndexError in backward (negative indices)
# Found by fuzzops on torch 2.13.0+cpu. Exits with 0 once the bug is gone.
import numpy as np
import torch

print('expected: gradients')
print('actual, when found: IndexError: index out of range in self', flush=True)
x = torch.from_numpy(np.array([1.0], 'float32'))
index = torch.from_numpy(np.array([-1], 'int64'))
value = torch.from_numpy(np.array(1.0, 'float32')).requires_grad_()
result = torch.index_fill(x, 0, index, value)
upstream = torch.from_numpy(np.array([1.0], 'float32'))
gradients = torch.autograd.grad(result, [value], upstream, allow_unused=True)
print('actual:', [None if g is None else g.numpy(force=True) for g in gradients])
