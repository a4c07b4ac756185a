# local_response_norm raises RuntimeError (a transposed view, rank 5+)
# Found by fuzzops on torch 2.13.0+cpu. Exits with 0 once the bug is gone.
import numpy as np
import torch
import torch.nn.functional as F

print('expected: [0.999925, 0.999925, 0.999925, 0.999925]')
print("actual, when found: RuntimeError: view size is not compatible with input tensor's size and stride (at least one dimension spans across two contiguous subspaces). Use .reshape(...) instead.", flush=True)
x = torch.from_numpy(np.array([1.0, 1.0, 1.0, 1.0], 'float32')).as_strided((1, 1, 1, 2, 2), (2, 2, 2, 1, 2), 0)
result = F.local_response_norm(x, 1, 0.0001, 0.75, 1.0)
print('actual:', result.numpy(force=True))
