# take_along_dim accepts an invalid index (dim)
# Found by fuzzops on torch 2.13.0+cpu. Exits with 0 once the bug is gone.
import numpy as np
import torch

x = torch.from_numpy(np.array([1.0], 'float32'))
index = torch.from_numpy(np.array([3], 'int64'))
print('expected: an exception: an index is out of range')
try:
    result = torch.take_along_dim(x, index, 0)
    print('actual:', repr(result))
except Exception as error:
    print('actual:', repr(error))
else:
    raise SystemExit(1)
