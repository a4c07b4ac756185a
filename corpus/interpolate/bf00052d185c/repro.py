# interpolate gives a wrong gradient for x (rank 5+, scale_factor)
# Found by fuzzops on torch 2.13.0+cpu. Exits with 0 once the bug is gone.
import numpy as np
import torch
import torch.nn.functional as F

x = torch.from_numpy(np.array([[[[[1.0, 2.0], [1.0, 1.0]]]]], 'float32')).requires_grad_()
result = F.interpolate(x, None, (2.3, 0.7, 2.3), 'nearest', None, None, False)
upstream = torch.from_numpy(np.array([[[[[1.0, 1.0, 1.0, 1.0]], [[1.0, 1.0, 1.0, 1.0]]]]], 'float32'))
gradients = torch.autograd.grad(result, [x], upstream, allow_unused=True)
actual = np.zeros((1, 1, 1, 2, 2)) if gradients[0] is None else gradients[0].numpy(force=True)
expected = np.array([[[[[6.0, 2.0], [0.0, 0.0]]]]])
bound = np.array([[[[[4.1e-05, 1.2e-05], [2e-37, 2e-37]]]]])
right = (abs(actual - expected) <= bound) | (actual == expected) | (np.isnan(actual) & np.isnan(expected))
np.set_printoptions(floatmode='unique')
print('expected:', expected)
print('actual:  ', actual)
raise SystemExit(0 if right.all() else 1)
