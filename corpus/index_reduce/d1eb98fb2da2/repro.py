# index_reduce raises RuntimeError (half precision)
# Found by fuzzops on torch 2.13.0+cpu. Exits with 0 once the bug is gone.
import numpy as np
import torch

print('expected: [[1.0]]')
print('actual, when found: RuntimeError: iter.ninputs() == traits::arity INTERNAL ASSERT FAILED at "/__w/pytorch/pytorch/aten/src/ATen/native/cpu/Loops.h":351, please report a bug to PyTorch.', flush=True)
x = torch.from_numpy(np.array([[1.0]], 'float16'))
index = torch.from_numpy(np.array([0, 0], 'int64'))
source = torch.from_numpy(np.array([[1.0], [1.0]], 'float16'))
result = torch.index_reduce(x, 0, index, source, 'prod', include_self=True)
print('actual:', result.numpy(force=True))
