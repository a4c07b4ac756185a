# igammac gives a wrong result (float64)
# Found by fuzzops on torch 2.13.0+cpu. Exits with 0 once the bug is gone.
import numpy as np
import torch

x = torch.from_numpy(np.array([22.0], 'float64'))
other = torch.from_numpy(np.array([20.0], 'float64'))
result = torch.igammac(x, other)
actual = result.numpy(force=True)
expected = np.array([0.6436976484142635])
bound = np.array([4.59e-14])
right = (abs(actual - expected) <= bound) | (actual == expected) | (np.isnan(actual) & np.isnan(expected))
np.set_printoptions(floatmode='unique')
print('expected:', expected)
print('actual:  ', actual)
raise SystemExit(0 if right.all() else 1)
