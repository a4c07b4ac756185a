# lu_solve gives a wrong result (a strided view in x, int32 indices)
# Found by fuzzops on torch 2.13.0+cpu. Exits with 0 once the bug is gone.
import numpy as np
import torch

x = torch.from_numpy(np.array([1.0, 1.0], 'float32')).as_strided((2, 1, 1, 1), (1, 2, 2, 2), 0)
pivots = torch.from_numpy(np.array([[[1]], [[1]]], 'int32'))
other = torch.from_numpy(np.array([[1.0]], 'float32'))
result = torch.linalg.lu_solve(x, pivots, other, left=True, adjoint=False)
actual = result.numpy(force=True)
expected = np.array([[[[1.0]]], [[[1.0]]]])
bound = np.array([[[[2.4e-06]]], [[[2.4e-06]]]])
right = (abs(actual - expected) <= bound) | (actual == expected) | (np.isnan(actual) & np.isnan(expected))
np.set_printoptions(floatmode='unique')
print('expected:', expected)
print('actual:  ', actual)
raise SystemExit(0 if right.all() else 1)
