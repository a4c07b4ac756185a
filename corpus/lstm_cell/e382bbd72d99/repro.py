# lstm_cell raises RuntimeError (8+ elements, vmap)
# Found by fuzzops on torch 2.13.0+cpu. Exits with 0 once the bug is gone.
import numpy as np
import torch

print('expected: a float32 tensor of shape (8, 2)')
print('actual, when found: RuntimeError: Batching rule not implemented for aten::lstm_cell. We could not generate a fallback.', flush=True)
def program(x, hx, cx, w_ih, w_hh):
    result = torch.lstm_cell(x, [hx, cx], w_ih, w_hh, None, None)
    return tuple(result) if isinstance(result, (tuple, list)) else (result,)

def transformed(x, hx, cx, w_ih, w_hh):
    def sample(x, hx, cx, w_ih, w_hh):
        return program(x, hx, cx, w_ih, w_hh)
    return torch.func.vmap(sample, (0, 0, 0, 0, 0))(x, hx, cx, w_ih, w_hh)

x = torch.from_numpy(np.array([[[1.0], [1.0], [1.0], [1.0], [1.0], [1.0], [1.0], [1.0]], [[0.5], [0.5], [0.5], [0.5], [0.5], [0.5], [0.5], [0.5]]], 'float32'))
hx = torch.from_numpy(np.array([[[1.0, 1.0], [1.0, 1.0], [1.0, 1.0], [1.0, 1.0], [1.0, 1.0], [1.0, 1.0], [1.0, 1.0], [1.0, 1.0]], [[0.5, 0.5], [0.5, 0.5], [0.5, 0.5], [0.5, 0.5], [0.5, 0.5], [0.5, 0.5], [0.5, 0.5], [0.5, 0.5]]], 'float32'))
cx = torch.from_numpy(np.array([[[1.0, 1.0], [1.0, 1.0], [1.0, 1.0], [1.0, 1.0], [1.0, 1.0], [1.0, 1.0], [1.0, 1.0], [1.0, 1.0]], [[0.5, 0.5], [0.5, 0.5], [0.5, 0.5], [0.5, 0.5], [0.5, 0.5], [0.5, 0.5], [0.5, 0.5], [0.5, 0.5]]], 'float32'))
w_ih = torch.from_numpy(np.array([[[1.0], [1.0], [1.0], [1.0], [1.0], [1.0], [1.0], [1.0]], [[0.5], [0.5], [0.5], [0.5], [0.5], [0.5], [0.5], [0.5]]], 'float32'))
w_hh = torch.from_numpy(np.array([[[1.0, 1.0], [1.0, 1.0], [1.0, 1.0], [1.0, 1.0], [1.0, 1.0], [1.0, 1.0], [1.0, 1.0], [1.0, 1.0]], [[0.5, 0.5], [0.5, 0.5], [0.5, 0.5], [0.5, 0.5], [0.5, 0.5], [0.5, 0.5], [0.5, 0.5], [0.5, 0.5]]], 'float32'))
result = transformed(x, hx, cx, w_ih, w_hh)
print('actual:', result)
