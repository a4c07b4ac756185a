# solve raises RuntimeError (8+ elements, vmap)
# Found by fuzzops on torch 2.13.0+cpu. Exits with 0 once the bug is gone.
import numpy as np
import torch

print('expected: a float32 tensor of shape (3, 3, 1)')
print('actual, when found: RuntimeError: The size of tensor a (2) must match the size of tensor b (3) at non-singleton dimension 1', flush=True)
def program(x, other):
    result = torch.linalg.solve(x, other, left=True)
    return tuple(result) if isinstance(result, (tuple, list)) else (result,)

def transformed(x, other):
    def sample(x, other):
        return program(x, other)
    return torch.func.vmap(sample, (0, 0))(x, other)

x = np.full((2, 3, 3, 3), 1.0, 'float32')
x.flat[[5, 6, 14, 15, 20, 25, 28, 33, 38, 39, 47, 48]] = [2.0, 2.0, 2.0, 2.0, 2.0, 2.0, 2.0, 2.0, 2.0, 2.0, 2.0, 2.0]
x = torch.from_numpy(x)
other = torch.from_numpy(np.array([[[1.0], [1.0], [1.0]], [[0.5], [0.5], [0.5]]], 'float32'))
result = transformed(x, other)
print('actual:', result)
