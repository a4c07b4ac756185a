# cosine_embedding_loss gives a wrong result (float64)
# Found by fuzzops on torch 2.13.0+cpu. Exits with 0 once the bug is gone.
import numpy as np
import torch
import torch.nn.functional as F

x = torch.from_numpy(np.array([[1.0]], 'float64'))
other = torch.from_numpy(np.array([[1.0]], 'float64'))
target = torch.from_numpy(np.array([1.0], 'float64'))
result = F.cosine_embedding_loss(x, other, target, 0.0, reduction='none')
actual = result.numpy(force=True)
expected = np.array([0.0])
bound = np.array([3.79e-15])
right = (abs(actual - expected) <= bound) | (actual == expected) | (np.isnan(actual) & np.isnan(expected))
np.set_printoptions(floatmode='unique')
print('expected:', expected)
print('actual:  ', actual)
raise SystemExit(0 if right.all() else 1)
