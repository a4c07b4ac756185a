# dequantize gives a wrong result (huge zero_point, integers, negative values)
# Found by fuzzops on torch 2.13.0+cpu. Exits with 0 once the bug is gone.
import numpy as np
import torch

x = torch.from_numpy(np.array([-2], 'int32'))
result = torch._make_per_tensor_quantized_tensor(x, 2.0, 2147483647).dequantize()
actual = result.numpy(force=True)
expected = np.array([-4294967298.0])
bound = np.array([1160.0])
right = (abs(actual - expected) <= bound) | (actual == expected) | (np.isnan(actual) & np.isnan(expected))
np.set_printoptions(floatmode='unique')
print('expected:', expected)
print('actual:  ', actual)
raise SystemExit(0 if right.all() else 1)
