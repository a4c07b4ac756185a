# dequantize gives a wrong result (huge values, integers, negative values, zero_point)
# Found by fuzzops on torch 2.13.0+cpu. Exits with 0 once the bug is gone.
import numpy as np
import torch

x = torch.from_numpy(np.array([-2147483648], 'int32'))
result = torch._make_per_tensor_quantized_tensor(x, 0.3333333333333333, 1).dequantize()
actual = result.numpy(force=True)
expected = np.array([-715827883.0])
bound = np.array([204.0])
right = (abs(actual - expected) <= bound) | (actual == expected) | (np.isnan(actual) & np.isnan(expected))
np.set_printoptions(floatmode='unique')
print('expected:', expected)
print('actual:  ', actual)
raise SystemExit(0 if right.all() else 1)
