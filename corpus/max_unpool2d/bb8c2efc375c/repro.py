# max_unpool2d raises RuntimeError (8+ elements, a later batch axis, vmap)
# Found by fuzzops on torch 2.13.0+cpu. Exits with 0 once the bug is gone.
import numpy as np
import torch
import torch.nn.functional as F

print('expected: a float32 tensor of shape (1, 1, 9, 9)')
print("actual, when found: RuntimeError: view size is not compatible with input tensor's size and stride (at least one dimension spans across two contiguous subspaces). Use .reshape(...) instead.", flush=True)
def program(x, indices):
    result = F.max_unpool2d(x, indices, (3, 3), None, (0, 0), None)
    return tuple(result) if isinstance(result, (tuple, list)) else (result,)

def transformed(x, indices, upstream):
    def sample(x, indices):
        def results(x):
            return program(x, indices)[0:1]
        return (*program(x, indices), *torch.func.vjp(results, x)[1]((upstream,)))
    return torch.func.vmap(sample, (0, 3))(x, indices)

x = torch.from_numpy(np.array([[[[[1.0, 1.0, 1.0], [1.0, 1.0, 1.0], [1.0, 1.0, 1.0]]]], [[[[0.5, 0.5, 0.5], [0.5, 0.5, 0.5], [0.5, 0.5, 0.5]]]]], 'float32'))
indices = torch.from_numpy(np.array([[[[[44, 56, 0], [71, 12, 16]], [[68, 23, 32], [32, 23, 68]], [[16, 12, 71], [0, 56, 44]]]]], 'int64'))
upstream = torch.from_numpy(np.full((1, 1, 9, 9), 1.0, 'float32'))
result = transformed(x, indices, upstream)
print('actual:', result)
