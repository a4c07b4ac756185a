# native_group_norm raises RuntimeError (a strided view)
# Found by fuzzops on torch 2.13.0+cpu. Exits with 0 once the bug is gone.
import numpy as np
import torch

print('expected: [[0.0], [0.0]]')
print('actual, when found: RuntimeError: Expected X.is_contiguous(memory_format) to be true, but got false.  (Could this error message be improved?  If so, please report an enhancement request to PyTorch.)', flush=True)
x = torch.from_numpy(np.array([1.0, 7.0, 1.0], 'float32')).as_strided((2, 1), (2, 2), 0)
result = torch.ops.aten.native_group_norm(x, None, None, 2, 1, int(np.prod(())), 1, 1e-05)
print('actual:', result[0].numpy(force=True))
