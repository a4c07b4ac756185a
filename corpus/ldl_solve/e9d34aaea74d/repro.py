# ldl_solve gives a wrong result with out= (int32 indices, out= the first input)
# Found by fuzzops on torch 2.13.0+cpu. Exits with 0 once the bug is gone.
import numpy as np
import torch

x = torch.from_numpy(np.array([[1.0]], 'float32'))
pivots = torch.from_numpy(np.array([1], 'int32'))
other = torch.from_numpy(np.array([[2.0]], 'float32'))
out = x
try:
    torch.linalg.ldl_solve(x, pivots, other, hermitian=False, out=out)
except Exception as error:
    print('actual:', repr(error))
    raise SystemExit(0) from None
actual = x.numpy(force=True)
expected = np.array([[2.0]])
bound = np.array([[7.19e-06]])
right = (abs(actual - expected) <= bound) | (actual == expected) | (np.isnan(actual) & np.isnan(expected))
np.set_printoptions(floatmode='unique')
print('expected:', expected)
print('actual:  ', actual)
raise SystemExit(0 if right.all() else 1)
