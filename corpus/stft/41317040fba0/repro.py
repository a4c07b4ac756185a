# stft raises RuntimeError (hop_length, vmap, win_length, window)
# Found by fuzzops on torch 2.13.0+cpu. Exits with 0 once the bug is gone.
import numpy as np
import torch

print('expected: [[(1+0j), (1+0j), (1+0j)], [(1+0j), (1+0j), (1+0j)]]')
print('actual, when found: RuntimeError: vmap: inplace arithmetic(self, *extra_args) is not possible because there exists a Tensor `other` in extra_args that has more elements than `self`. This happened due to `other` being vmapped over but `self` not being vmapped over in a vmap. Please try to use out-of-place operators inst', flush=True)
def program(x, window):
    result = torch.stft(x, 2, 1, 1, window, True, 'reflect', False, None, True)
    return tuple(result) if isinstance(result, (tuple, list)) else (result,)

def transformed(x, window, upstream):
    def sample(x, window):
        def results(x):
            return program(x, window)[0:1]
        return (*program(x, window), *torch.func.vjp(results, x)[1]((upstream,)))
    return torch.func.vmap(sample, (0, 0))(x, window)

x = torch.from_numpy(np.array([[1.0, 1.0], [0.5, 0.5]], 'float32'))
window = torch.from_numpy(np.array([[1.0], [0.5]], 'float32'))
upstream = torch.from_numpy(np.array([[1 + 1j, 1 + 1j, 1 + 1j], [1 + 1j, 1 + 1j, 1 + 1j]], 'complex64'))
result = transformed(x, window, upstream)
print('actual:', result)
