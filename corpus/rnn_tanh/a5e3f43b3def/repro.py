# rnn_tanh raises RuntimeError (2+ params, vmap)
# Found by fuzzops on torch 2.13.0+cpu. Exits with 0 once the bug is gone.
import numpy as np
import torch

print('expected: [0.9640276]')
print('actual, when found: RuntimeError: Batching rule not implemented for aten::rnn_tanh.input. We could not generate a fallback.', flush=True)
def program(x, hx, params_0, params_1):
    result = torch.rnn_tanh(x, hx, [params_0, params_1], False, 1, 0.0, True, False, False)
    return tuple(result) if isinstance(result, (tuple, list)) else (result,)

def transformed(x, hx, params_0, params_1):
    def sample(x, hx, params_0, params_1):
        return program(x, hx, params_0, params_1)
    return torch.func.vmap(sample, (0, 0, 0, 0))(x, hx, params_0, params_1)

x = torch.from_numpy(np.array([[[[1.0]]], [[[0.5]]]], 'float32'))
hx = torch.from_numpy(np.array([[[[1.0]]], [[[0.5]]]], 'float32'))
params_0 = torch.from_numpy(np.array([[[1.0]], [[0.5]]], 'float32'))
params_1 = torch.from_numpy(np.array([[[1.0]], [[0.5]]], 'float32'))
result = transformed(x, hx, params_0, params_1)
print('actual:', result)
