# fill_diagonal gives a wrong result under vmap (a later batch axis, scalar value, wrap)
# Found by fuzzops on torch 2.13.0+cpu. Exits with 0 once the bug is gone.
import numpy as np
import torch

def program(x):
    result = x.clone().fill_diagonal_(1, True)
    return tuple(result) if isinstance(result, (tuple, list)) else (result,)

def transformed(x):
    def sample(x):
        return program(x)
    return torch.func.vmap(sample, (1,))(x)

x = torch.from_numpy(np.array([[[1.0], [0.5]], [[1.0], [0.5]], [[1.0], [0.5]], [[1.0], [0.5]], [[1.0], [0.5]]], 'float32'))
result = transformed(x)
actual = result[0].numpy(force=True)
actual = actual.reshape(-1)[[8, 9]]
expected = np.array([0.5, 1.0])
right = (actual == expected) | (np.isnan(actual) & np.isnan(expected))
np.set_printoptions(floatmode='unique')
print('expected:', expected)
print('actual:  ', actual)
raise SystemExit(0 if right.all() else 1)
