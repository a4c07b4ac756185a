# vecdot accepts an invalid axis (dim)
# Found by fuzzops on torch 2.13.0+cpu. Exits with 0 once the bug is gone.
import numpy as np
import torch

x = torch.from_numpy(np.array([1.0], 'float32'))
other = torch.from_numpy(np.array([1.0], 'float32'))
print('expected: an exception: the axis is out of range')
try:
    result = torch.linalg.vecdot(x, other, dim=1)
    print('actual:', repr(result))
except Exception as error:
    print('actual:', repr(error))
else:
    raise SystemExit(1)
