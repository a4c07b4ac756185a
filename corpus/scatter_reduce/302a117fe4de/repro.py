# scatter_reduce raises RuntimeError (8+ elements, an expanded view, int32 indices)
# Found by fuzzops on torch 2.13.0+cpu. Exits with 0 once the bug is gone.
import numpy as np
import torch

print('expected: a float32 tensor of shape (1, 16)')
print('actual, when found: RuntimeError: expected scalar type Long but found Int', flush=True)
x = torch.from_numpy(np.full((1, 16), 1.0, 'float32'))
index = torch.from_numpy(np.array([0], 'int32')).as_strided((1, 16), (1, 0), 0)
src = torch.from_numpy(np.full((1, 16), 1.0, 'float32'))
result = torch.scatter_reduce(x, 0, index, src, 'sum', include_self=True)
print('actual:', result.numpy(force=True))
