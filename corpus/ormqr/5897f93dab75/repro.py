# ormqr gives a wrong result with out= (out= the first input)
# Found by fuzzops on torch 2.13.0+cpu. Exits with 0 once the bug is gone.
import numpy as np
import torch

x = torch.from_numpy(np.array([[1.0], [1.0]], 'float32'))
tau = torch.from_numpy(np.array([1.0], 'float32'))
other = torch.from_numpy(np.array([[1.0], [2.0]], 'float32'))
out = x
try:
    torch.ormqr(x, tau, other, True, False, out=out)
except Exception as error:
    print('actual:', repr(error))
    raise SystemExit(0) from None
actual = x.numpy(force=True)
expected = np.array([[-2.0], [-1.0]])
bound = np.array([[3.75e-06], [3.75e-06]])
right = (abs(actual - expected) <= bound) | (actual == expected) | (np.isnan(actual) & np.isnan(expected))
np.set_printoptions(floatmode='unique')
print('expected:', expected)
print('actual:  ', actual)
raise SystemExit(0 if right.all() else 1)
