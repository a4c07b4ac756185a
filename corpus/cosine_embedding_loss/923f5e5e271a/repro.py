# cosine_embedding_loss gives a wrong gradient for x (negative values, small values)
# Found by fuzzops on torch 2.13.0+cpu. Exits with 0 once the bug is gone.
import numpy as np
import torch
import torch.nn.functional as F

x = torch.from_numpy(np.array([[1e-05, 1e-05, 1e-05]], 'float32')).requires_grad_()
other = torch.from_numpy(np.array([[1.0, -2.0, 1.0]], 'float32'))
target = torch.from_numpy(np.array([1.0], 'float32'))
result = F.cosine_embedding_loss(x, other, target, 0.0, reduction='none')
upstream = torch.from_numpy(np.array([1.0], 'float32'))
gradients = torch.autograd.grad(result, [x], upstream, allow_unused=True)
actual = np.zeros((1, 3)) if gradients[0] is None else gradients[0].numpy(force=True)
expected = np.array([[-23570.226634985593, 47140.453269971185, -23570.226634985593]])
bound = np.array([[0.0965, 0.168, 0.0965]])
right = (abs(actual - expected) <= bound) | (actual == expected) | (np.isnan(actual) & np.isnan(expected))
np.set_printoptions(floatmode='unique')
print('expected:', expected)
print('actual:  ', actual)
raise SystemExit(0 if right.all() else 1)
