# aminmax gives a result of the wrong shape under vmap (keepdim)
# Found by fuzzops on torch 2.13.0+cpu. Exits with 0 once the bug is gone.
import numpy as np
import torch

def program(x):
    result = torch.aminmax(x, dim=None, keepdim=True)
    return tuple(result) if isinstance(result, (tuple, list)) else (result,)

def transformed(x):
    def sample(x):
        return program(x)
    return torch.func.vmap(sample, (0,))(x)

x = torch.from_numpy(np.array([[[1.0]], [[0.5]]], 'float32'))
result = transformed(x)
actual = (str(result[0].dtype).removeprefix('torch.'), tuple(result[0].shape))
expected = ('float32', (2, 1, 1))
print('expected:', expected)
print('actual:  ', actual)
raise SystemExit(0 if actual == expected else 1)
