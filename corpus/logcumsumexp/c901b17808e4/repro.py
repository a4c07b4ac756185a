# logcumsumexp raises IndexError (an empty tensor, second-derivative by forward over reverse)
# Found by fuzzops on torch 2.13.0+cpu. Exits with 0 once the bug is gone.
import numpy as np
import torch

print('expected: an empty float32 tensor of shape (0,)')
print('actual, when found: IndexError: max(): Expected reduction dim 0 to have non-zero size.', flush=True)
def program(x):
    result = torch.logcumsumexp(x, 0)
    return tuple(result) if isinstance(result, (tuple, list)) else (result,)

def transformed(x, tangent_of_x, upstream):
    def results(x):
        return program(x)[0:1]
    def gradients(x):
        return torch.func.vjp(results, x)[1]((upstream,))
    return torch.func.jvp(gradients, (x,), (tangent_of_x,))[1]

x = torch.from_numpy(np.zeros((0,), 'float32'))
tangent_of_x = torch.from_numpy(np.zeros((0,), 'float32'))
upstream = torch.from_numpy(np.zeros((0,), 'float32'))
result = transformed(x, tangent_of_x, upstream)
print('actual:', result)
