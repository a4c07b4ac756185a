# bessel_y1 gives a wrong result (tiny values)
# Found by fuzzops on torch 2.13.0+cpu. Exits with 0 once the bug is gone.
import numpy as np
import torch

x = torch.from_numpy(np.array([2e-39], 'float32'))
result = torch.special.bessel_y1(x)
actual = result.numpy(force=True)
expected = np.array([-3.1830981764998934e+38])
bound = np.array([7.63e+32])
right = (abs(actual - expected) <= bound) | (actual == expected) | (np.isnan(actual) & np.isnan(expected))
np.set_printoptions(floatmode='unique')
print('expected:', expected)
print('actual:  ', actual)
raise SystemExit(0 if right.all() else 1)
