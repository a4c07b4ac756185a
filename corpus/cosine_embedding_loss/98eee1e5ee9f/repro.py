# cosine_embedding_loss gives a wrong gradient for x (float64)
# Found by fuzzops on torch 2.13.0+cpu. Exits with 0 once the bug is gone.
import numpy as np
import torch
import torch.nn.functional as F

x = torch.from_numpy(np.array([[1.0, 1.0, -1.0, -0.5]], 'float64')).requires_grad_()
other = torch.from_numpy(np.array([[1.0, 0.5, 1.0, 1.0]], 'float64'))
target = torch.from_numpy(np.array([1.0], 'float64'))
result = F.cosine_embedding_loss(x, other, target, 0.0, reduction='none')
upstream = torch.from_numpy(np.array([1.0], 'float64'))
gradients = torch.autograd.grad(result, [x], upstream, allow_unused=True)
actual = np.zeros((1, 4)) if gradients[0] is None else gradients[0].numpy(force=True)
expected = np.array([[-0.3076923076923077, -0.15384615384615385, -0.3076923076923077, -0.3076923076923077]])
bound = np.array([[2.25e-15, 1.34e-15, 2.25e-15, 2.02e-15]])
right = (abs(actual - expected) <= bound) | (actual == expected) | (np.isnan(actual) & np.isnan(expected))
np.set_printoptions(floatmode='unique')
print('expected:', expected)
print('actual:  ', actual)
raise SystemExit(0 if right.all() else 1)
