# batch_norm_relu gives a wrong gradient for x (a strided view, running_mean, running_var, weight)
# Found by fuzzops on torch 2.13.0+cpu. Exits with 0 once the bug is gone.
import numpy as np
import torch
import torch.nn.functional as F

x = torch.from_numpy(np.array([[1.0, 2.0]], 'float32')).requires_grad_()
running_mean = torch.from_numpy(np.array([1.0, 1.0], 'float32'))
running_var = torch.from_numpy(np.array([1.0, 1.0], 'float32'))
weight = torch.from_numpy(np.array([1.0, 7.0, 1.0], 'float32')).as_strided((2,), (2,), 0)
result = (torch.relu(F.batch_norm(x, running_mean, running_var, weight, None, False, 0.1, 1e-05)), running_mean, running_var)
upstream = torch.from_numpy(np.array([[1.0, 1.0]], 'float32'))
gradients = torch.autograd.grad(result[0], [x], upstream, allow_unused=True)
actual = np.zeros((1, 2)) if gradients[0] is None else gradients[0].numpy(force=True)
expected = np.array([[0.4999975000187498, 0.9999950000374996]])
bound = np.array([[0.502, 1.56e-06]])
right = (abs(actual - expected) <= bound) | (actual == expected) | (np.isnan(actual) & np.isnan(expected))
np.set_printoptions(floatmode='unique')
print('expected:', expected)
print('actual:  ', actual)
raise SystemExit(0 if right.all() else 1)
