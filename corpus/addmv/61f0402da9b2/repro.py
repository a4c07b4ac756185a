# addmv gives a wrong result in place (8+ elements, one tensor passed twice)
# Found by fuzzops on torch 2.13.0+cpu. Exits with 0 once the bug is gone.
import numpy as np
import torch

x = torch.from_numpy(np.array([1.0, 1.0, 1.0], 'float32'))
left = torch.from_numpy(np.array([[1.0, 1.0, 1.0], [1.0, 1.0, 1.0], [1.0, 1.0, 1.0]], 'float32'))
try:
    x.addmv_(left, x, beta=1, alpha=1)
except Exception as error:
    print('actual:', repr(error))
    raise SystemExit(0) from None
actual = x.numpy(force=True)
expected = np.array([4.0, 4.0, 4.0])
bound = np.array([8.99e-07, 8.99e-07, 8.99e-07])
right = (abs(actual - expected) <= bound) | (actual == expected) | (np.isnan(actual) & np.isnan(expected))
np.set_printoptions(floatmode='unique')
print('expected:', expected)
print('actual:  ', actual)
raise SystemExit(0 if right.all() else 1)
