# bessel_y0 gives a wrong result (infinity)
# Found by fuzzops on torch 2.13.0+cpu. Exits with 0 once the bug is gone.
import numpy as np
import torch

x = torch.from_numpy(np.array([np.inf], 'float32'))
result = torch.special.bessel_y0(x)
actual = result.numpy(force=True)
expected = np.array([0.0])
bound = np.array([4.73e-38])
right = (abs(actual - expected) <= bound) | (actual == expected) | (np.isnan(actual) & np.isnan(expected))
np.set_printoptions(floatmode='unique')
print('expected:', expected)
print('actual:  ', actual)
raise SystemExit(0 if right.all() else 1)
