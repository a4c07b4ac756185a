# xlog1py gives a wrong gradient for other (huge values)
# Found by fuzzops on torch 2.13.0+cpu. Exits with 0 once the bug is gone.
import numpy as np
import torch

x = torch.from_numpy(np.array([3e+38], 'float32'))
other = torch.from_numpy(np.array([2.0], 'float32')).requires_grad_()
result = torch.special.xlog1py(x, other)
upstream = torch.from_numpy(np.array([3.0], 'float32'))
gradients = torch.autograd.grad(result, [other], upstream, allow_unused=True)
actual = np.zeros((1,)) if gradients[0] is None else gradients[0].numpy(force=True)
expected = np.array([3.0000000054977558e+38])
bound = np.array([2.02e+37])
right = (abs(actual - expected) <= bound) | (actual == expected) | (np.isnan(actual) & np.isnan(expected))
np.set_printoptions(floatmode='unique')
print('expected:', expected)
print('actual:  ', actual)
raise SystemExit(0 if right.all() else 1)
