# quantize_per_channel dies with SIGILL (dtype, dtype: integers, invalid call, zero_points)
# Found by fuzzops on torch 2.13.0+cpu. Exits with 0 once the bug is gone.
import numpy as np
import torch

print('expected: an exception: the index must be int32 or int64')
print('actual, when found: the process ends with SIGILL', flush=True)
x = torch.from_numpy(np.array([1.0], 'float32'))
scales = torch.from_numpy(np.array([1.0], 'float32'))
zero_points = torch.from_numpy(np.array([0.0], 'float64'))
try:
    result = torch.quantize_per_channel(x, scales, zero_points, 0, torch.qint32).int_repr()
    print('actual:', repr(result))
except Exception as error:
    print('actual:', repr(error))
