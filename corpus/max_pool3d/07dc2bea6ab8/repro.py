# max_pool3d gives a wrong gradient for x (a strided view, infinity, negative values, rank 5+)
# Found by fuzzops on torch 2.13.0+cpu. Exits with 0 once the bug is gone.
import numpy as np
import torch
import torch.nn.functional as F

x = torch.from_numpy(np.array([1.0, -np.inf], 'float32')).as_strided((1, 1, 2, 1, 1), (2, 1, 1, 1, 1), 0).requires_grad_()
result = F.max_pool3d(x, (1, 1, 1), None, (0, 0, 0), (1, 1, 1), False, False)
upstream = torch.from_numpy(np.array([[[[[1.0]], [[1.0]]]]], 'float32'))
gradients = torch.autograd.grad(result, [x], upstream, allow_unused=True)
actual = np.zeros((1, 1, 2, 1, 1)) if gradients[0] is None else gradients[0].numpy(force=True)
expected = np.array([[[[[1.0]], [[1.0]]]]])
bound = np.array([[[[[5.99e-07]], [[5.99e-07]]]]])
right = (abs(actual - expected) <= bound) | (actual == expected) | (np.isnan(actual) & np.isnan(expected))
np.set_printoptions(floatmode='unique')
print('expected:', expected)
print('actual:  ', actual)
raise SystemExit(0 if right.all() else 1)
