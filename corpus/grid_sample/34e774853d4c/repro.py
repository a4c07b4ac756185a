# grid_sample raises RuntimeError (a later batch axis, vmap)
# Found by fuzzops on torch 2.13.0+cpu. Exits with 0 once the bug is gone.
import numpy as np
import torch
import torch.nn.functional as F

print('expected: [0.25]')
print('actual, when found: RuntimeError: Mismatch in shape: grad_output[0] has a shape of torch.Size([1, 1, 1, 1]) and output[0] has a shape of torch.Size([2, 1, 1, 1]).', flush=True)
def program(x, grid):
    result = F.grid_sample(x, grid, 'bilinear', 'zeros', False)
    return tuple(result) if isinstance(result, (tuple, list)) else (result,)

def transformed(x, grid, upstream):
    def sample(x, grid):
        def results(x):
            return program(x, grid)[0:1]
        return (*program(x, grid), *torch.func.vjp(results, x)[1]((upstream,)))
    return torch.func.vmap(sample, (4, 2))(x, grid)

x = torch.from_numpy(np.array([[[[[1.0, 0.5]]]]], 'float32'))
grid = torch.from_numpy(np.array([[[[[1.0, 1.0]], [[0.5, 0.5]]]]], 'float32'))
upstream = torch.from_numpy(np.array([[[[1.0]]]], 'float32'))
result = transformed(x, grid, upstream)
print('actual:', result)
