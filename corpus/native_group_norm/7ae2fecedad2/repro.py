# native_group_norm gives a wrong result (a strided view, bias)
# Found by fuzzops on torch 2.13.0+cpu. Exits with 0 once the bug is gone.
import numpy as np
import torch

x = torch.from_numpy(np.array([[1.0, 1.0]], 'float32'))
bias = torch.from_numpy(np.array([1.0, 7.0, 1.0], 'float32')).as_strided((2,), (2,), 0)
result = torch.ops.aten.native_group_norm(x, None, bias, 1, 2, int(np.prod(())), 1, 1e-05)
actual = result[0].numpy(force=True)
expected = np.array([[1.0, 1.0]])
bound = np.array([[0.000303, 0.000303]])
right = (abs(actual - expected) <= bound) | (actual == expected) | (np.isnan(actual) & np.isnan(expected))
np.set_printoptions(floatmode='unique')
print('expected:', expected)
print('actual:  ', actual)
raise SystemExit(0 if right.all() else 1)
