# solve_triangular gives a wrong result with out= (out= a negative view)
# Found by fuzzops on torch 2.13.0+cpu. Exits with 0 once the bug is gone.
import numpy as np
import torch

x = torch.from_numpy(np.array([[1.0]], 'float32'))
other = torch.from_numpy(np.array([[1.0]], 'float32'))
out = torch._neg_view(torch.from_numpy(np.array([[7.0]], 'float32')))
torch.linalg.solve_triangular(x, other, upper=True, left=True, unitriangular=False, out=out)
actual = out.numpy(force=True)
expected = np.array([[1.0]])
bound = np.array([[1.2e-06]])
right = (abs(actual - expected) <= bound) | (actual == expected) | (np.isnan(actual) & np.isnan(expected))
np.set_printoptions(floatmode='unique')
print('expected:', expected)
print('actual:  ', actual)
raise SystemExit(0 if right.all() else 1)
