# embedding_bag gives a wrong result (float64, max_norm)
# Found by fuzzops on torch 2.13.0+cpu. Exits with 0 once the bug is gone.
import numpy as np
import torch
import torch.nn.functional as F

x = torch.from_numpy(np.array([[0]], 'int64'))
weight = torch.from_numpy(np.array([[3.0]], 'float64'))
result = F.embedding_bag(x, weight.clone(), None, 2.0, 2.0, False, 'sum', False, None, False, None)
actual = result.numpy(force=True)
expected = np.array([[2.0]])
bound = np.array([[5.06e-15]])
right = (abs(actual - expected) <= bound) | (actual == expected) | (np.isnan(actual) & np.isnan(expected))
np.set_printoptions(floatmode='unique')
print('expected:', expected)
print('actual:  ', actual)
raise SystemExit(0 if right.all() else 1)
