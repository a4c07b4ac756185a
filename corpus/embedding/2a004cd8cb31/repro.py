# embedding gives a wrong result (float64, max_norm)
# Found by fuzzops on torch 2.13.0+cpu. Exits with 0 once the bug is gone.
import numpy as np
import torch
import torch.nn.functional as F

x = torch.from_numpy(np.array([0], 'int64'))
weight = torch.from_numpy(np.array([[2.0]], 'float64'))
result = F.embedding(x, weight.clone(), None, 1.0, 2.0, False)
actual = result.numpy(force=True)
expected = np.array([[1.0]])
bound = np.array([[2.57e-15]])
right = (abs(actual - expected) <= bound) | (actual == expected) | (np.isnan(actual) & np.isnan(expected))
np.set_printoptions(floatmode='unique')
print('expected:', expected)
print('actual:  ', actual)
raise SystemExit(0 if right.all() else 1)
