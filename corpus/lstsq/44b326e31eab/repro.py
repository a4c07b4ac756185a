# lstsq gives a wrong result (zero)
# Found by fuzzops on torch 2.13.0+cpu. Exits with 0 once the bug is gone.
import numpy as np
import torch

x = torch.from_numpy(np.array([[[1.0, 1.0]], [[-0.0, 1.0]]], 'float32'))
other = torch.from_numpy(np.array([[[1.0]], [[1.0]]], 'float32'))
result = torch.linalg.lstsq(x, other).solution
actual = result.numpy(force=True)
expected = np.array([[[0.4999999999999998], [0.4999999999999999]], [[0.0], [1.0]]])
bound = np.array([[[1.2e-05], [1.2e-05]], [[1.7e-05], [1.7e-05]]])
right = (abs(actual - expected) <= bound) | (actual == expected) | (np.isnan(actual) & np.isnan(expected))
np.set_printoptions(floatmode='unique')
print('expected:', expected)
print('actual:  ', actual)
raise SystemExit(0 if right.all() else 1)
