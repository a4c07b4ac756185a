# linear raises RuntimeError (out= a transposed view)
# Found by fuzzops on torch 2.13.0+cpu. Exits with 0 once the bug is gone.
import numpy as np
import torch
import torch.nn.functional as F

print('expected: [1.0, 1.0, 1.0, 1.0]')
print("actual, when found: RuntimeError: output with shape [2, 2, 1, 1] doesn't match the broadcast shape [2, 2, 4, 1]", flush=True)
x = torch.from_numpy(np.array([[[[1.0]], [[1.0]]], [[[1.0]], [[1.0]]]], 'float32'))
weight = torch.from_numpy(np.array([[1.0]], 'float32'))
storage = torch.from_numpy(np.array([7.0, 7.0, 7.0, 7.0], 'float32'))
out = storage.as_strided((2, 2, 1, 1), (1, 2, 4, 4), 0)
F.linear(x, weight, None, out=out)
print('actual:', out.numpy(force=True))
