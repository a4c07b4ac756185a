# take_along_dim raises RuntimeError (a later batch axis, vmap)
# Found by fuzzops on torch 2.13.0+cpu. Exits with 0 once the bug is gone.
import numpy as np
import torch

print('expected: [1.0, 1.0, 1.0, 1.0]')
print("actual, when found: RuntimeError: view size is not compatible with input tensor's size and stride (at least one dimension spans across two contiguous subspaces). Use .reshape(...) instead.", flush=True)
def program(x, index):
    result = torch.take_along_dim(x, index, None)
    return tuple(result) if isinstance(result, (tuple, list)) else (result,)

def transformed(x, index):
    def sample(x, index):
        return program(x, index)
    return torch.func.vmap(sample, (0, 1))(x, index)

x = torch.from_numpy(np.array([[1.0], [0.5]], 'float32'))
index = torch.from_numpy(np.array([[[0, 0], [0, 0]], [[0, 0], [0, 0]]], 'int64'))
result = transformed(x, index)
print('actual:', result)
