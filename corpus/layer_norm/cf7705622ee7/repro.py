# layer_norm raises RuntimeError (bias, second-derivative)
# Found by fuzzops on torch 2.13.0+cpu. Exits with 0 once the bug is gone.
import numpy as np
import torch
import torch.nn.functional as F

print('expected: [1.0]')
print("actual, when found: RuntimeError: Expected a proper Tensor but got None (or an undefined Tensor in C++) for argument #1 'other'", flush=True)
def program(x, bias):
    result = F.layer_norm(x, (1,), None, bias, 1e-05)
    return tuple(result) if isinstance(result, (tuple, list)) else (result,)

def transformed(x, bias, tangent_of_x, tangent_of_bias, upstream):
    def results(x, bias):
        return program(x, bias)[0:1]
    def gradients(x, bias, upstream):
        return torch.func.vjp(results, x, bias)[1]((upstream,))
    return torch.func.vjp(gradients, x, bias, upstream)[1]((tangent_of_x, tangent_of_bias))

x = torch.from_numpy(np.array([1.0], 'float32'))
bias = torch.from_numpy(np.array([1.0], 'float32'))
tangent_of_x = torch.from_numpy(np.array([1.0], 'float32'))
tangent_of_bias = torch.from_numpy(np.array([1.0], 'float32'))
upstream = torch.from_numpy(np.array([1.0], 'float32'))
result = transformed(x, bias, tangent_of_x, tangent_of_bias, upstream)
print('actual:', result)
