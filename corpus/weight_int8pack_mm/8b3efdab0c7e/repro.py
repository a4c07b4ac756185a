# weight_int8pack_mm accepts an invalid rank (narrow integers)
# Found by fuzzops on torch 2.13.0+cpu. Exits with 0 once the bug is gone.
import numpy as np
import torch

x = torch.from_numpy(np.array([[1.0]], 'float32'))
weight = torch.from_numpy(np.array([[[1]]], 'int8'))
scales = torch.from_numpy(np.array([1.0], 'float32'))
print('expected: an exception: the operands must be matrices')
try:
    result = torch._weight_int8pack_mm(x if x.stride(-1) == 1 else x.clone(memory_format=torch.contiguous_format), weight.contiguous(), scales)
    print('actual:', repr(result))
except Exception as error:
    print('actual:', repr(error))
else:
    raise SystemExit(1)
