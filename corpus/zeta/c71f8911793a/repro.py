# zeta gives a wrong gradient for other (float64, mixed dtypes)
# Found by fuzzops on torch 2.13.0+cpu. Exits with 0 once the bug is gone.
import numpy as np
import torch

x = torch.from_numpy(np.array([1.969], 'float32'))
other = torch.from_numpy(np.array([1.0], 'float64')).requires_grad_()
result = torch.special.zeta(x, other)
upstream = torch.from_numpy(np.array([1.0], 'float64'))
gradients = torch.autograd.grad(result, [other], upstream, allow_unused=True)
actual = np.zeros((1,)) if gradients[0] is None else gradients[0].numpy(force=True)
expected = np.array([-2.379173995726895])
bound = np.array([1.27e-14])
right = (abs(actual - expected) <= bound) | (actual == expected) | (np.isnan(actual) & np.isnan(expected))
np.set_printoptions(floatmode='unique')
print('expected:', expected)
print('actual:  ', actual)
raise SystemExit(0 if right.all() else 1)
