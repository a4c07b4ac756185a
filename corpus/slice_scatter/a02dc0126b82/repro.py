# slice_scatter raises RuntimeError (an empty tensor, negative end, vmap)
# Found by fuzzops on torch 2.13.0+cpu. Exits with 0 once the bug is gone.
import numpy as np
import torch

print('expected: [1.0]')
print('actual, when found: RuntimeError: upper bound and lower bound inconsistent with step sign', flush=True)
def program(x, src):
    result = torch.slice_scatter(x, src, 0, None, -1, 1)
    return tuple(result) if isinstance(result, (tuple, list)) else (result,)

def transformed(x, src):
    def sample(x, src):
        return program(x, src)
    return torch.func.vmap(sample, (0, 0))(x, src)

x = torch.from_numpy(np.array([[1.0], [0.5]], 'float32'))
src = torch.from_numpy(np.zeros((2, 0), 'float32'))
result = transformed(x, src)
print('actual:', result)
