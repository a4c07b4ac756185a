# roll gives a wrong result under vmap (a 0-d tensor)
# Found by fuzzops on torch 2.13.0+cpu. Exits with 0 once the bug is gone.
import numpy as np
import torch

def program(x):
    result = torch.roll(x, (1,))
    return tuple(result) if isinstance(result, (tuple, list)) else (result,)

def transformed(x):
    def sample(x):
        return program(x)
    return torch.func.vmap(sample, (0,))(x)

x = torch.from_numpy(np.array([1.0, 0.5], 'float32'))
result = transformed(x)
actual = result[0].numpy(force=True)
actual = actual.reshape(-1)[[0]]
expected = np.array([1.0])
right = (actual == expected) | (np.isnan(actual) & np.isnan(expected))
np.set_printoptions(floatmode='unique')
print('expected:', expected)
print('actual:  ', actual)
raise SystemExit(0 if right.all() else 1)
