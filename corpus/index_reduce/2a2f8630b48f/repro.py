# index_reduce gives a wrong gradient for source (include_self, reduce=amax)
# Found by fuzzops on torch 2.13.0+cpu. Exits with 0 once the bug is gone.
import numpy as np
import torch

x = torch.from_numpy(np.array([4.0], 'float32'))
index = torch.from_numpy(np.array([0], 'int64'))
source = torch.from_numpy(np.array([4.0], 'float32')).requires_grad_()
result = torch.index_reduce(x, 0, index, source, 'amax', include_self=False)
upstream = torch.from_numpy(np.array([1.0], 'float32'))
gradients = torch.autograd.grad(result, [source], upstream, allow_unused=True)
actual = np.zeros((1,)) if gradients[0] is None else gradients[0].numpy(force=True)
expected = np.array([1.0])
bound = np.array([3.59e-07])
right = (abs(actual - expected) <= bound) | (actual == expected) | (np.isnan(actual) & np.isnan(expected))
np.set_printoptions(floatmode='unique')
print('expected:', expected)
print('actual:  ', actual)
raise SystemExit(0 if right.all() else 1)
