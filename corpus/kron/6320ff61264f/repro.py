# kron raises RuntimeError (a strided view)
# Found by fuzzops on torch 2.13.0+cpu. Exits with 0 once the bug is gone.
import numpy as np
import torch

print('expected: [[1.0], [1.0], [1.0], [1.0]]')
print("actual, when found: RuntimeError: view size is not compatible with input tensor's size and stride (at least one dimension spans across two contiguous subspaces). Use .reshape(...) instead.", flush=True)
x = torch.from_numpy(np.array([1.0, 1.0], 'float32')).as_strided((2, 1), (1, 2), 0)
other = torch.from_numpy(np.array([[1.0], [1.0]], 'float32'))
result = torch.kron(x, other)
print('actual:', result.numpy(force=True))
