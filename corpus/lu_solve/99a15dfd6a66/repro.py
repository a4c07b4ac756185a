# lu_solve gives a wrong result with out= (complex numbers, int32 indices, left, out= the third input)
# Found by fuzzops on torch 2.13.0+cpu. Exits with 0 once the bug is gone.
import numpy as np
import torch

x = torch.from_numpy(np.array([[1 + 0j]], 'complex64'))
pivots = torch.from_numpy(np.array([1], 'int32'))
other = torch.from_numpy(np.array([[1j]], 'complex64'))
out = other
try:
    torch.linalg.lu_solve(x, pivots, other, left=False, adjoint=False, out=out)
except Exception as error:
    print('actual:', repr(error))
    raise SystemExit(0) from None
actual = other.numpy(force=True)
expected = np.array([[1j]])
bound = np.array([[3.35e-06]])
right = (abs(actual - expected) <= bound) | (actual == expected) | (np.isnan(actual) & np.isnan(expected))
np.set_printoptions(floatmode='unique')
print('expected:', expected)
print('actual:  ', actual)
raise SystemExit(0 if right.all() else 1)
