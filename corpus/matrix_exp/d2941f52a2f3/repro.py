# matrix_exp raises RuntimeError (8+ elements, a transposed view)
# Found by fuzzops on torch 2.13.0+cpu. Exits with 0 once the bug is gone.
import numpy as np
import torch

print('expected: a float32 tensor of shape (2, 2, 2, 2)')
print("actual, when found: RuntimeError: view size is not compatible with input tensor's size and stride (at least one dimension spans across two contiguous subspaces). Use .reshape(...) instead.", flush=True)
x = torch.from_numpy(np.full((16,), 1.0, 'float32')).as_strided((2, 2, 2, 2), (1, 2, 4, 8), 0)
result = torch.linalg.matrix_exp(x)
print('actual:', result.numpy(force=True))
