# lu_solve gives a wrong result under vmap (a later batch axis, int32 indices)
# Found by fuzzops on torch 2.13.0+cpu. Exits with 0 once the bug is gone.
import numpy as np
import torch

def program(x, pivots, other):
    result = torch.linalg.lu_solve(x, pivots, other, left=True, adjoint=False)
    return tuple(result) if isinstance(result, (tuple, list)) else (result,)

def transformed(x, pivots, other):
    def sample(x, pivots, other):
        return program(x, pivots, other)
    return torch.func.vmap(sample, (3, 0, 0))(x, pivots, other)

x = torch.from_numpy(np.array([[[[1.0, 0.5]]]], 'float32'))
pivots = torch.from_numpy(np.array([[[1]], [[1]]], 'int32'))
other = torch.from_numpy(np.array([[[1.0]], [[0.5]]], 'float32'))
result = transformed(x, pivots, other)
actual = result[0].numpy(force=True)
actual = actual.reshape(-1)[[1]]
expected = np.array([1.0])
bound = np.array([2.7e-06])
right = (abs(actual - expected) <= bound) | (actual == expected) | (np.isnan(actual) & np.isnan(expected))
np.set_printoptions(floatmode='unique')
print('expected:', expected)
print('actual:  ', actual)
raise SystemExit(0 if right.all() else 1)
