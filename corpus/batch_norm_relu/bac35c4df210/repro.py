# batch_norm_relu gives a wrong gradient for x (a strided view, float64, training, weight)
# Found by fuzzops on torch 2.13.0+cpu. Exits with 0 once the bug is gone.
import numpy as np
import torch
import torch.nn.functional as F

x = torch.from_numpy(np.array([[1.0, 1.0], [1.0, 2.0]], 'float64')).requires_grad_()
weight = torch.from_numpy(np.array([1.0, 7.0, 1.0], 'float64')).as_strided((2,), (2,), 0)
result = torch.relu(F.batch_norm(x, None, None, weight, None, True, 0.1, 1e-05))
upstream = torch.from_numpy(np.array([[1.0, 1.0], [1.0, 1.0]], 'float64'))
gradients = torch.autograd.grad(result, [x], upstream, allow_unused=True)
actual = np.zeros((2, 2)) if gradients[0] is None else gradients[0].numpy(force=True)
expected = np.array([[0.0, -3.999760011999439e-05], [0.0, 3.999760011999439e-05]])
bound = np.array([[330.0, 8.7e-14], [330.0, 1e-13]])
right = (abs(actual - expected) <= bound) | (actual == expected) | (np.isnan(actual) & np.isnan(expected))
np.set_printoptions(floatmode='unique')
print('expected:', expected)
print('actual:  ', actual)
raise SystemExit(0 if right.all() else 1)
