# slice_scatter raises RuntimeError (end, vmap)
# Found by fuzzops on torch 2.13.0+cpu. Exits with 0 once the bug is gone.
import numpy as np
import torch

print('expected: [1.0]')
print('actual, when found: RuntimeError: Expected index [2, 2] to be no larger than self [2, 1] apart from dimension 1 and to be no larger size than src [2, 1]', flush=True)
def program(x, src):
    result = torch.slice_scatter(x, src, 0, None, 2, 1)
    return tuple(result) if isinstance(result, (tuple, list)) else (result,)

def transformed(x, src):
    def sample(x, src):
        return program(x, src)
    return torch.func.vmap(sample, (0, 0))(x, src)

x = torch.from_numpy(np.array([[1.0], [0.5]], 'float32'))
src = torch.from_numpy(np.array([[1.0], [0.5]], 'float32'))
result = transformed(x, src)
print('actual:', result)
