# grid_sample gives a result of the wrong shape under vmap (a later batch axis)
# Found by fuzzops on torch 2.13.0+cpu. Exits with 0 once the bug is gone.
import numpy as np
import torch
import torch.nn.functional as F

def program(x, grid):
    result = F.grid_sample(x, grid, 'bilinear', 'zeros', False)
    return tuple(result) if isinstance(result, (tuple, list)) else (result,)

def transformed(x, grid):
    def sample(x, grid):
        return program(x, grid)
    return torch.func.vmap(sample, (4, 1))(x, grid)

x = torch.from_numpy(np.array([[[[[1.0, 0.5]]]]], 'float32'))
grid = torch.from_numpy(np.array([[[[[1.0, 1.0]]], [[[0.5, 0.5]]]]], 'float32'))
result = transformed(x, grid)
actual = (str(result[0].dtype).removeprefix('torch.'), tuple(result[0].shape))
expected = ('float32', (2, 1, 1, 1, 1))
print('expected:', expected)
print('actual:  ', actual)
raise SystemExit(0 if actual == expected else 1)
