# bessel_y0 gives a wrong result (float64)
# Found by fuzzops on torch 2.13.0+cpu. Exits with 0 once the bug is gone.
import numpy as np
import torch

x = torch.from_numpy(np.array([5.05], 'float64'))
result = torch.special.bessel_y0(x)
actual = result.numpy(force=True)
expected = np.array([-0.3154867053454441])
bound = np.array([3.79e-15])
right = (abs(actual - expected) <= bound) | (actual == expected) | (np.isnan(actual) & np.isnan(expected))
np.set_printoptions(floatmode='unique')
print('expected:', expected)
print('actual:  ', actual)
raise SystemExit(0 if right.all() else 1)
