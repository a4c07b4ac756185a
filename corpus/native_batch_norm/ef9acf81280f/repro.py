# native_batch_norm gives a wrong secondary result (a negative view, running_mean, running_var, training)
# Found by fuzzops on torch 2.13.0+cpu. Exits with 0 once the bug is gone.
import numpy as np
import torch

x = torch.from_numpy(np.array([[1.0], [1.0]], 'float32'))
running_mean = torch.from_numpy(np.array([1.0], 'float32'))
running_var = torch._neg_view(torch.from_numpy(np.array([-1.0], 'float32')))
result = (*torch.ops.aten.native_batch_norm(x, None, None, running_mean, running_var, True, 0.1, 1e-05)[:3], running_mean, running_var)
actual = result[4].numpy(force=True)
expected = np.array([0.9])
bound = np.array([4.43e-07])
right = (abs(actual - expected) <= bound) | (actual == expected) | (np.isnan(actual) & np.isnan(expected))
np.set_printoptions(floatmode='unique')
print('expected:', expected)
print('actual:  ', actual)
raise SystemExit(0 if right.all() else 1)
