# take_along_dim raises RuntimeError (a transposed view)
# Found by fuzzops on torch 2.13.0+cpu. Exits with 0 once the bug is gone.
import numpy as np
import torch

print('expected: [1.0, 1.0, 1.0, 1.0]')
print("actual, when found: RuntimeError: view size is not compatible with input tensor's size and stride (at least one dimension spans across two contiguous subspaces). Use .reshape(...) instead.", flush=True)
x = torch.from_numpy(np.array([1.0], 'float32'))
index = torch.from_numpy(np.array([0, 0, 0, 0], 'int64')).as_strided((2, 2), (1, 2), 0)
result = torch.take_along_dim(x, index, None)
print('actual:', result.numpy(force=True))
