# igammac gives a wrong result (huge values)
# Found by fuzzops on torch 2.13.0+cpu. Exits with 0 once the bug is gone.
import numpy as np
import torch

x = torch.from_numpy(np.array([3.4028235e+38], 'float32'))
other = torch.from_numpy(np.array([3.0], 'float32'))
result = torch.igammac(x, other)
actual = result.numpy(force=True)
expected = np.array([1.0])
bound = np.array([2.4e-06])
right = (abs(actual - expected) <= bound) | (actual == expected) | (np.isnan(actual) & np.isnan(expected))
np.set_printoptions(floatmode='unique')
print('expected:', expected)
print('actual:  ', actual)
raise SystemExit(0 if right.all() else 1)
