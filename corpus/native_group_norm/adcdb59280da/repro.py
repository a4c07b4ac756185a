# native_group_norm gives a wrong result (a strided view, large values)
# Found by fuzzops on torch 2.13.0+cpu. Exits with 0 once the bug is gone.
import numpy as np
import torch

x = torch.from_numpy(np.array([2593.9858, 2590.0], 'float32')).as_strided((1, 1, 1, 2), (2, 1, 2, 1), 0)
result = torch.ops.aten.native_group_norm(x, None, None, 1, 1, int(np.prod((1, 2))), 1, 1e-05)
actual = result[0].numpy(force=True)
expected = np.array([[[[0.9999987411050623, -0.9999987411050623]]]])
bound = np.array([[[[0.0025, 0.0025]]]])
right = (abs(actual - expected) <= bound) | (actual == expected) | (np.isnan(actual) & np.isnan(expected))
np.set_printoptions(floatmode='unique')
print('expected:', expected)
print('actual:  ', actual)
raise SystemExit(0 if right.all() else 1)
