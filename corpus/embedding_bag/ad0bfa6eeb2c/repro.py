# embedding_bag gives a wrong gradient for weight (scale_grad_by_freq)
# Found by fuzzops on torch 2.13.0+cpu. Exits with 0 once the bug is gone.
import numpy as np
import torch
import torch.nn.functional as F

x = torch.from_numpy(np.array([[0], [1], [0]], 'int64'))
weight = torch.from_numpy(np.array([[1.0], [1.0]], 'float32')).requires_grad_()
result = F.embedding_bag(x, weight, None, None, 2.0, True, 'sum', False, None, False, None)
upstream = torch.from_numpy(np.array([[1.0], [1.0], [1.0]], 'float32'))
gradients = torch.autograd.grad(result, [weight], upstream, allow_unused=True)
actual = np.zeros((2, 1)) if gradients[0] is None else gradients[0].numpy(force=True)
expected = np.array([[1.0], [1.0]])
bound = np.array([[5.99e-07], [5.39e-07]])
right = (abs(actual - expected) <= bound) | (actual == expected) | (np.isnan(actual) & np.isnan(expected))
np.set_printoptions(floatmode='unique')
print('expected:', expected)
print('actual:  ', actual)
raise SystemExit(0 if right.all() else 1)
