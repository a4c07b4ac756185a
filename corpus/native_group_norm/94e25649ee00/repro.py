# native_group_norm raises RuntimeError (a channels-last tensor, forward-ad)
# Found by fuzzops on torch 2.13.0+cpu. Exits with 0 once the bug is gone.
import numpy as np
import torch

print('expected: [0.0, 0.0, 0.0, 0.0]')
print("actual, when found: RuntimeError: view size is not compatible with input tensor's size and stride (at least one dimension spans across two contiguous subspaces). Use .reshape(...) instead.", flush=True)
def program(x):
    result = torch.ops.aten.native_group_norm(x, None, None, 1, 2, torch.Size((1, 2)).numel(), 1, 1e-05)
    return tuple(result) if isinstance(result, (tuple, list)) else (result,)

def transformed(x, tangent_of_x):
    def results(x):
        return program(x)[0:1]
    return torch.func.jvp(results, (x,), (tangent_of_x,))[1]

x = torch.from_numpy(np.array([1.0, 1.0, 1.0, 1.0], 'float32')).as_strided((1, 2, 1, 2), (4, 1, 4, 2), 0)
tangent_of_x = torch.from_numpy(np.array([[[[1.0, 1.0]], [[1.0, 1.0]]]], 'float32'))
result = transformed(x, tangent_of_x)
print('actual:', result)
