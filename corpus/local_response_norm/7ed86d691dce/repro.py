# local_response_norm raises RuntimeError (a later batch axis, rank 5+, vmap)
# Found by fuzzops on torch 2.13.0+cpu. Exits with 0 once the bug is gone.
import numpy as np
import torch
import torch.nn.functional as F

print('expected: [0.999925, 0.999925, 0.999925, 0.999925]')
print("actual, when found: RuntimeError: view size is not compatible with input tensor's size and stride (at least one dimension spans across two contiguous subspaces). Use .reshape(...) instead.", flush=True)
def program(x):
    result = F.local_response_norm(x, 1, 0.0001, 0.75, 1.0)
    return tuple(result) if isinstance(result, (tuple, list)) else (result,)

def transformed(x):
    def sample(x):
        return program(x)
    return torch.func.vmap(sample, (4,))(x)

x = torch.from_numpy(np.array([[[[[[1.0, 1.0], [0.5, 0.5]], [[1.0, 1.0], [0.5, 0.5]]]]]], 'float32'))
result = transformed(x)
print('actual:', result)
