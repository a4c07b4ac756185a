# mvlgamma gives a wrong result (huge values)
# Found by fuzzops on torch 2.13.0+cpu. Exits with 0 once the bug is gone.
import numpy as np
import torch

x = torch.from_numpy(np.array([4.08e+36], 'float32'))
result = torch.mvlgamma(x, 1)
actual = result.numpy(force=True)
expected = np.array([3.3986057488749296e+38])
bound = np.array([8.96e+32])
right = (abs(actual - expected) <= bound) | (actual == expected) | (np.isnan(actual) & np.isnan(expected))
np.set_printoptions(floatmode='unique')
print('expected:', expected)
print('actual:  ', actual)
raise SystemExit(0 if right.all() else 1)
