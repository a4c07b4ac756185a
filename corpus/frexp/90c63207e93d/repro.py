# frexp gives a wrong gradient for x (float64, tiny values)
# Found by fuzzops on torch 2.13.0+cpu. Exits with 0 once the bug is gone.
import numpy as np
import torch

x = torch.from_numpy(np.array([1e-200], 'float64')).requires_grad_()
result = torch.frexp(x)
upstream = torch.from_numpy(np.array([1.0], 'float64'))
gradients = torch.autograd.grad(result[0], [x], upstream, allow_unused=True)
actual = np.zeros((1,)) if gradients[0] is None else gradients[0].numpy(force=True)
expected = np.array([7.654505172902098e+199])
bound = np.array([1.02e+185])
right = (abs(actual - expected) <= bound) | (actual == expected) | (np.isnan(actual) & np.isnan(expected))
np.set_printoptions(floatmode='unique')
print('expected:', expected)
print('actual:  ', actual)
raise SystemExit(0 if right.all() else 1)
