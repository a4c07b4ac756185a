# column_stack raises RuntimeError (vmap)
# Found by fuzzops on torch 2.13.0+cpu. Exits with 0 once the bug is gone.
import numpy as np
import torch

print('expected: [[1.0]]')
print('actual, when found: RuntimeError: Batching rule not implemented for aten::column_stack. We could not generate a fallback.', flush=True)
def program(tensors_0):
    result = torch.column_stack((tensors_0,))
    return tuple(result) if isinstance(result, (tuple, list)) else (result,)

def transformed(tensors_0):
    def sample(tensors_0):
        return program(tensors_0)
    return torch.func.vmap(sample, (0,))(tensors_0)

tensors_0 = torch.from_numpy(np.array([[1.0], [0.5]], 'float32'))
result = transformed(tensors_0)
print('actual:', result)
