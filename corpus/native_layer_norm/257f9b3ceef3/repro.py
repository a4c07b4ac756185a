# native_layer_norm gives a result of the wrong dtype under vmap (bias, half precision)
# Found by fuzzops on torch 2.13.0+cpu. Exits with 0 once the bug is gone.
import numpy as np
import torch

def program(x, bias):
    result = torch.ops.aten.native_layer_norm(x, (1,), None, bias, 1e-05)
    return tuple(result) if isinstance(result, (tuple, list)) else (result,)

def transformed(x, bias):
    def sample(x, bias):
        return program(x, bias)
    return torch.func.vmap(sample, (0, 0))(x, bias)

x = torch.from_numpy(np.array([[1.0], [0.5]], 'float16'))
bias = torch.from_numpy(np.array([[1.0], [0.5]], 'float32'))
result = transformed(x, bias)
actual = (str(result[0].dtype).removeprefix('torch.'), tuple(result[0].shape))
expected = ('float16', (2, 1))
print('expected:', expected)
print('actual:  ', actual)
raise SystemExit(0 if actual == expected else 1)
