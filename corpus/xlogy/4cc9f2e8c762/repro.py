# xlogy gives a wrong result under vmap (mixed dtypes, narrow integers, negative values, unsigned integers)
# Found by fuzzops on torch 2.13.0+cpu. Exits with 0 once the bug is gone.
import numpy as np
import torch

def program(x, other):
    result = torch.xlogy(x, other)
    return tuple(result) if isinstance(result, (tuple, list)) else (result,)

def transformed(x, other):
    def sample(x, other):
        return program(x, other)
    return torch.func.vmap(sample, (0, 0))(x, other)

x = torch.from_numpy(np.array([[1], [1]], 'uint8'))
other = torch.from_numpy(np.array([-1, -1], 'int32'))
result = transformed(x, other)
actual = result[0].numpy(force=True)
actual = actual.reshape(-1)[[0]]
expected = np.array([np.nan])
right = (actual == expected) | (np.isnan(actual) & np.isnan(expected))
np.set_printoptions(floatmode='unique')
print('expected:', expected)
print('actual:  ', actual)
raise SystemExit(0 if right.all() else 1)
