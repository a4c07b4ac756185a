# polar gives a wrong gradient for x (8+ elements, huge values)
# Found by fuzzops on torch 2.13.0+cpu. Exits with 0 once the bug is gone.
import numpy as np
import torch

x = np.full((16,), 1.0, 'float32')
x.flat[[15]] = [3.4028235e+38]
x = torch.from_numpy(x).requires_grad_()
angle = np.full((16,), 1.0, 'float32')
angle.flat[[15]] = [3.0]
angle = torch.from_numpy(angle)
result = torch.polar(x, angle)
upstream = torch.from_numpy(np.full((16,), 1 + 1j, 'complex64'))
gradients = torch.autograd.grad(result, [x], upstream, allow_unused=True)
actual = np.zeros((16,)) if gradients[0] is None else gradients[0].numpy(force=True)
expected = np.array([1.3817732906760363, 1.3817732906760363, 1.3817732906760363, 1.3817732906760363, 1.3817732906760363, 1.3817732906760363, 1.3817732906760363, 1.3817732906760363, 1.3817732906760363, 1.3817732906760363, 1.3817732906760363, 1.3817732906760363, 1.3817732906760363, 1.3817732906760363, 1.3817732906760363, -0.8488724885405783])
bound = np.array([1.02e-06, 1.02e-06, 1.02e-06, 1.02e-06, 1.02e-06, 1.02e-06, 1.02e-06, 1.02e-06, 1.02e-06, 1.02e-06, 1.02e-06, 1.02e-06, 1.02e-06, 1.02e-06, 1.02e-06, 1.02e-06])
right = (abs(actual - expected) <= bound) | (actual == expected) | (np.isnan(actual) & np.isnan(expected))
np.set_printoptions(floatmode='unique')
print('expected:', expected)
print('actual:  ', actual)
raise SystemExit(0 if right.all() else 1)
