# native_group_norm raises RuntimeError (a later batch axis, vmap)
# Found by fuzzops on torch 2.13.0+cpu. Exits with 0 once the bug is gone.
import numpy as np
import torch

print('expected: [0.0, 0.0]')
print('actual, when found: RuntimeError: Expected X.is_contiguous(memory_format) to be true, but got false.  (Could this error message be improved?  If so, please report an enhancement request to PyTorch.)', flush=True)
def program(x):
    result = torch.ops.aten.native_group_norm(x, None, None, 1, 2, torch.Size((1,)).numel(), 1, 1e-05)
    return tuple(result) if isinstance(result, (tuple, list)) else (result,)

def transformed(x):
    def sample(x):
        return program(x)
    return torch.func.vmap(sample, (3,))(x)

x = torch.from_numpy(np.array([[[[1.0, 0.5]], [[1.0, 0.5]]]], 'float32'))
result = transformed(x)
print('actual:', result)
