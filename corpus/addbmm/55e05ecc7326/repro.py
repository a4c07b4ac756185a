# addbmm gives a result of the wrong dtype under vmap (integers)
# Found by fuzzops on torch 2.13.0+cpu. Exits with 0 once the bug is gone.
import numpy as np
import torch

def program(x, left, right):
    result = torch.addbmm(x, left, right, beta=1, alpha=1)
    return tuple(result) if isinstance(result, (tuple, list)) else (result,)

def transformed(x, left, right):
    def sample(x, left, right):
        return program(x, left, right)
    return torch.func.vmap(sample, (0, 0, 0))(x, left, right)

x = torch.from_numpy(np.array([[1], [1]], 'int32'))
left = torch.from_numpy(np.array([[[[1]]], [[[1]]]], 'int32'))
right = torch.from_numpy(np.array([[[[1]]], [[[1]]]], 'int32'))
result = transformed(x, left, right)
actual = (str(result[0].dtype).removeprefix('torch.'), tuple(result[0].shape))
expected = ('int32', (2, 1, 1))
print('expected:', expected)
print('actual:  ', actual)
raise SystemExit(0 if actual == expected else 1)
