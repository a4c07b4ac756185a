# native_group_norm gives a wrong secondary result (a strided view, eps)
# Found by fuzzops on torch 2.13.0+cpu. Exits with 0 once the bug is gone.
import numpy as np
import torch

x = torch.from_numpy(np.array([7.0, 6.8587403], 'float32')).as_strided((1, 2, 1, 1), (2, 1, 2, 2), 0)
result = torch.ops.aten.native_group_norm(x, None, None, 1, 2, int(np.prod((1, 1))), 1, 1.0)
actual = result[2].numpy(force=True)
expected = np.array([[0.9975150067681192]])
bound = np.array([[1.01e-06]])
right = (abs(actual - expected) <= bound) | (actual == expected) | (np.isnan(actual) & np.isnan(expected))
np.set_printoptions(floatmode='unique')
print('expected:', expected)
print('actual:  ', actual)
raise SystemExit(0 if right.all() else 1)
