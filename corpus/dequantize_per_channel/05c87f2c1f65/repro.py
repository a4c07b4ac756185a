# dequantize_per_channel dies with SIGILL (integers, invalid call, zero_points)
# Found by fuzzops on torch 2.13.0+cpu. Exits with 0 once the bug is gone.
import numpy as np
import torch

print('expected: an exception: the index must be int32 or int64')
print('actual, when found: the process ends with SIGILL', flush=True)
x = torch.from_numpy(np.array([1], 'int32'))
scales = torch.from_numpy(np.array([1.0], 'float32'))
zero_points = torch.from_numpy(np.array([0.0], 'float32'))
try:
    result = torch._make_per_channel_quantized_tensor(x, scales, zero_points, 0).dequantize()
    print('actual:', repr(result))
except Exception as error:
    print('actual:', repr(error))
