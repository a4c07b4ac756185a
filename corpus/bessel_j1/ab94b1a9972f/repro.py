# bessel_j1 gives a wrong result (float64)
# Found by fuzzops on torch 2.13.0+cpu. Exits with 0 once the bug is gone.
import numpy as np
import torch

x = torch.from_numpy(np.array([5.000000000187471], 'float64'))
result = torch.special.bessel_j1(x)
actual = result.numpy(force=True)
expected = np.array([-0.3275791376124772])
bound = np.array([3.85e-15])
right = (abs(actual - expected) <= bound) | (actual == expected) | (np.isnan(actual) & np.isnan(expected))
np.set_printoptions(floatmode='unique')
print('expected:', expected)
print('actual:  ', actual)
raise SystemExit(0 if right.all() else 1)
