# weight_int8pack_mm gives a wrong result under vmap (a later batch axis, narrow integers)
# Found by fuzzops on torch 2.13.0+cpu. Exits with 0 once the bug is gone.
import numpy as np
import torch

def program(x, weight, scales):
    result = torch._weight_int8pack_mm(x if x.stride(-1) == 1 else x.clone(memory_format=torch.contiguous_format), weight.contiguous(), scales)
    return tuple(result) if isinstance(result, (tuple, list)) else (result,)

def transformed(x, weight, scales):
    def sample(x, weight, scales):
        return program(x, weight, scales)
    return torch.func.vmap(sample, (0, 0, 1))(x, weight, scales)

x = torch.from_numpy(np.array([[[1.0]], [[0.5]]], 'float32'))
weight = torch.from_numpy(np.array([[[1], [1]], [[1], [1]]], 'int8'))
scales = torch.from_numpy(np.array([[1.0, 0.5], [1.0, 0.5]], 'float32'))
result = transformed(x, weight, scales)
actual = result[0].numpy(force=True)
actual = actual.reshape(-1)[[1]]
expected = np.array([1.0])
bound = np.array([4.19e-07])
right = (abs(actual - expected) <= bound) | (actual == expected) | (np.isnan(actual) & np.isnan(expected))
np.set_printoptions(floatmode='unique')
print('expected:', expected)
print('actual:  ', actual)
raise SystemExit(0 if right.all() else 1)
