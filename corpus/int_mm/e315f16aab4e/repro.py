# int_mm raises RuntimeError (narrow integers, out= a strided view)
# Found by fuzzops on torch 2.13.0+cpu. Exits with 0 once the bug is gone.
import numpy as np
import torch

print('expected: [[1, 1]]')
print('actual, when found: RuntimeError: int_mm_out_cpu: Expected result to be contiguous.', flush=True)
x = torch.from_numpy(np.array([[1]], 'int8'))
other = torch.from_numpy(np.array([[1, 1]], 'int8'))
storage = torch.from_numpy(np.array([7, 7, 7, 7], 'int32'))
out = storage.as_strided((1, 2), (4, 2), 1)
torch._int_mm(x, other, out=out)
print('actual:', out.numpy(force=True))
