# pow gives a wrong gradient for x (huge values, integers, mixed dtypes, negative values)
# Found by fuzzops on torch 2.13.0+cpu. Exits with 0 once the bug is gone.
import numpy as np
import torch

x = torch.from_numpy(np.array([2.0], 'float32')).requires_grad_()
other = torch.from_numpy(np.array(-2147483648, 'int32'))
result = torch.pow(x, other)
upstream = torch.from_numpy(np.array([1.0], 'float32'))
gradients = torch.autograd.grad(result, [x], upstream, allow_unused=True)
actual = np.zeros((1,)) if gradients[0] is None else gradients[0].numpy(force=True)
expected = np.array([-0.0])
bound = np.array([2.03e-28])
right = (abs(actual - expected) <= bound) | (actual == expected) | (np.isnan(actual) & np.isnan(expected))
np.set_printoptions(floatmode='unique')
print('expected:', expected)
print('actual:  ', actual)
raise SystemExit(0 if right.all() else 1)
