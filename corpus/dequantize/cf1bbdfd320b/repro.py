# dequantize gives a wrong result under vmap (huge zero_point, integers, negative values, negative zero_point)
# Found by fuzzops on torch 2.13.0+cpu. Exits with 0 once the bug is gone.
import numpy as np
import torch

def program(x):
    result = torch._make_per_tensor_quantized_tensor(x, 2.0, -2147483648).dequantize()
    return tuple(result) if isinstance(result, (tuple, list)) else (result,)

def transformed(x):
    def sample(x):
        return program(x)
    return torch.func.vmap(sample, (0,))(x)

x = torch.from_numpy(np.array([[-1], [-1]], 'int32'))
result = transformed(x)
actual = result[0].numpy(force=True)
actual = actual.reshape(-1)[[0]]
expected = np.array([4294967294.0])
bound = np.array([1030.0])
right = (abs(actual - expected) <= bound) | (actual == expected) | (np.isnan(actual) & np.isnan(expected))
np.set_printoptions(floatmode='unique')
print('expected:', expected)
print('actual:  ', actual)
raise SystemExit(0 if right.all() else 1)
