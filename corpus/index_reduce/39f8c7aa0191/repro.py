# index_reduce raises IndexError in backward (include_self, int32 indices)
# Found by fuzzops on torch 2.13.0+cpu. Exits with 0 once the bug is gone.
import numpy as np
import torch

print('expected: gradients')
print('actual, when found: IndexError: index_fill_(): Expected dtype int64 for index.', flush=True)
x = torch.from_numpy(np.array([1.0], 'float32')).requires_grad_()
index = torch.from_numpy(np.array([0], 'int32'))
source = torch.from_numpy(np.array([1.0], 'float32'))
result = torch.index_reduce(x, 0, index, source, 'prod', include_self=False)
upstream = torch.from_numpy(np.array([1.0], 'float32'))
gradients = torch.autograd.grad(result, [x], upstream, allow_unused=True)
print('actual:', [None if g is None else g.numpy(force=True) for g in gradients])
