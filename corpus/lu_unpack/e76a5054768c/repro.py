# lu_unpack accepts an invalid shape (int32 indices)
# Found by fuzzops on torch 2.13.0+cpu. Exits with 0 once the bug is gone.
import numpy as np
import torch

x = torch.from_numpy(np.array([[1.0]], 'float32'))
pivots = torch.from_numpy(np.array([1, 0], 'int32'))
print('expected: an exception: each step must have a pivot')
try:
    result = torch.lu_unpack(x, pivots)
    print('actual:', repr(result[0]))
except Exception as error:
    print('actual:', repr(error))
else:
    raise SystemExit(1)
