# scaled_mm raises ValueError (a later batch axis, float8, vmap)
# Found by fuzzops on torch 2.13.0+cpu. Exits with 0 once the bug is gone.
import numpy as np
import torch

print('expected: [[1.0], [1.0]]')
print('actual, when found: ValueError: Invalid scaling configuration.', flush=True)
def program(x, other, scale_a, scale_b):
    result = torch._scaled_mm(x, other, scale_a, scale_b, None, out_dtype=None)
    return tuple(result) if isinstance(result, (tuple, list)) else (result,)

def transformed(x, other, scale_a, scale_b):
    def sample(x, other, scale_a, scale_b):
        return program(x, other, scale_a, scale_b)
    return torch.func.vmap(sample, (1, 0, 2, 0))(x, other, scale_a, scale_b)

x = torch.from_numpy(np.array([[[1.0], [0.5]], [[1.0], [0.5]]], 'float32')).to('cpu', torch.float8_e4m3fn)
other = torch.from_numpy(np.array([[[1.0]], [[0.5]]], 'float32')).to('cpu', torch.float8_e4m3fn)
scale_a = torch.from_numpy(np.array([[[1.0, 0.5]], [[1.0, 0.5]]], 'float32'))
scale_b = torch.from_numpy(np.array([[[1.0]], [[0.5]]], 'float32'))
result = transformed(x, other, scale_a, scale_b)
print('actual:', result)
