# grid_sample raises RuntimeError (a later batch axis, rank 5+, vmap)
# Found by fuzzops on torch 2.13.0+cpu. Exits with 0 once the bug is gone.
import numpy as np
import torch
import torch.nn.functional as F

print('expected: [0.125, 0.125, 0.125]')
print('actual, when found: RuntimeError: shape[src] % size1 == 0 INTERNAL ASSERT FAILED at "/__w/pytorch/pytorch/aten/src/ATen/functorch/BatchRulesHelper.cpp":119, please report a bug to PyTorch.', flush=True)
def program(x, grid):
    result = F.grid_sample(x, grid, 'bilinear', 'zeros', False)
    return tuple(result) if isinstance(result, (tuple, list)) else (result,)

def transformed(x, grid):
    def sample(x, grid):
        return program(x, grid)
    return torch.func.vmap(sample, (1, 2))(x, grid)

x = torch.from_numpy(np.array([[[[[[1.0]]], [[[1.0]]], [[[1.0]]]], [[[[0.5]]], [[[0.5]]], [[[0.5]]]]]], 'float32'))
grid = torch.from_numpy(np.array([[[[[[1.0, 1.0, 1.0]]], [[[0.5, 0.5, 0.5]]]]]], 'float32'))
result = transformed(x, grid)
print('actual:', result)
