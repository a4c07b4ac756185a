# fake_quantize_per_channel_affine gives a wrong result (int32 indices, large values)
# Found by fuzzops on torch 2.13.0+cpu. Exits with 0 once the bug is gone.
import numpy as np
import torch

x = torch.from_numpy(np.array([9e+18], 'float32'))
scale = torch.from_numpy(np.array([0.5], 'float32'))
zero_point = torch.from_numpy(np.array([3], 'int32'))
result = torch.fake_quantize_per_channel_affine(x, scale, zero_point, 0, 1, 3)
actual = result.numpy(force=True)
expected = np.array([0.0])
bound = np.array([3.59e-07])
right = (abs(actual - expected) <= bound) | (actual == expected) | (np.isnan(actual) & np.isnan(expected))
np.set_printoptions(floatmode='unique')
print('expected:', expected)
print('actual:  ', actual)
raise SystemExit(0 if right.all() else 1)
