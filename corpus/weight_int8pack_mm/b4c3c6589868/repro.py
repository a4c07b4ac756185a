# weight_int8pack_mm gives a wrong result (a strided view in scales, narrow integers)
# Found by fuzzops on torch 2.13.0+cpu. Exits with 0 once the bug is gone.
import numpy as np
import torch

x = torch.from_numpy(np.array([[1.0]], 'float32'))
weight = torch.from_numpy(np.array([[1], [1]], 'int8'))
scales = torch.from_numpy(np.array([1.0, 7.0, 1.0], 'float32')).as_strided((2,), (2,), 0)
result = torch._weight_int8pack_mm(x if x.stride(-1) == 1 else x.clone(memory_format=torch.contiguous_format), weight.contiguous(), scales)
actual = result.numpy(force=True)
expected = np.array([[1.0, 1.0]])
bound = np.array([[4.19e-07, 4.19e-07]])
right = (abs(actual - expected) <= bound) | (actual == expected) | (np.isnan(actual) & np.isnan(expected))
np.set_printoptions(floatmode='unique')
print('expected:', expected)
print('actual:  ', actual)
raise SystemExit(0 if right.all() else 1)
