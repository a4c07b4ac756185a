# rnn_tanh_cell raises RuntimeError (an unbatched input, vmap)
# Found by fuzzops on torch 2.13.0+cpu. Exits with 0 once the bug is gone.
import numpy as np
import torch

print('expected: [[0.9640276]]')
print("actual, when found: RuntimeError: output with shape [1, 1] doesn't match the broadcast shape [2, 1, 1]", flush=True)
def program(x, hx, w_ih, w_hh):
    result = torch.rnn_tanh_cell(x, hx, w_ih, w_hh, None, None)
    return tuple(result) if isinstance(result, (tuple, list)) else (result,)

def transformed(x, hx, w_ih, w_hh, upstream):
    def sample(x, hx, w_ih, w_hh):
        def results(x):
            return program(x, hx, w_ih, w_hh)[0:1]
        return (*program(x, hx, w_ih, w_hh), *torch.func.vjp(results, x)[1]((upstream,)))
    return torch.func.vmap(sample, (0, None, None, None))(x, hx, w_ih, w_hh)

x = torch.from_numpy(np.array([[[1.0]], [[0.5]]], 'float32'))
hx = torch.from_numpy(np.array([[1.0]], 'float32'))
w_ih = torch.from_numpy(np.array([[1.0]], 'float32'))
w_hh = torch.from_numpy(np.array([[1.0]], 'float32'))
upstream = torch.from_numpy(np.array([[1.0]], 'float32'))
result = transformed(x, hx, w_ih, w_hh, upstream)
print('actual:', result)
