# squeeze raises RuntimeError (a 0-d tensor, negative dim, vmap)
# Found by fuzzops on torch 2.13.0+cpu. Exits with 0 once the bug is gone.
import numpy as np
import torch

print('expected: 1.0')
print('actual, when found: RuntimeError: Dimension is out of range (expected to be in range of [-1, 0], but got [-1]', flush=True)
def program(x):
    result = torch.squeeze(x, -1)
    return tuple(result) if isinstance(result, (tuple, list)) else (result,)

def transformed(x):
    def sample(x):
        return program(x)
    return torch.func.vmap(sample, (0,))(x)

x = torch.from_numpy(np.array([1.0, 0.5], 'float32'))
result = transformed(x)
print('actual:', result)
