# addmm gives a wrong result in place (beta, one tensor passed twice)
# Found by fuzzops on torch 2.13.0+cpu. Exits with 0 once the bug is gone.
import numpy as np
import torch

x = torch.from_numpy(np.array([[1.0]], 'float32'))
left = torch.from_numpy(np.array([[1.0]], 'float32'))
try:
    x.addmm_(left, x, beta=0.1, alpha=1)
except Exception as error:
    print('actual:', repr(error))
    raise SystemExit(0) from None
actual = x.numpy(force=True)
expected = np.array([[1.1]])
bound = np.array([[5.97e-07]])
right = (abs(actual - expected) <= bound) | (actual == expected) | (np.isnan(actual) & np.isnan(expected))
np.set_printoptions(floatmode='unique')
print('expected:', expected)
print('actual:  ', actual)
raise SystemExit(0 if right.all() else 1)
