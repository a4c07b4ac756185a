# group_norm gives a wrong result (a strided view, large values)
# Found by fuzzops on torch 2.13.0+cpu. Exits with 0 once the bug is gone.
import numpy as np
import torch
import torch.nn.functional as F

x = torch.from_numpy(np.array([3190.1907, 3189.6711], 'float32')).as_strided((1, 1, 1, 2), (2, 1, 2, 1), 0)
result = F.group_norm(x, 1, None, None, 1e-05)
actual = result.numpy(force=True)
expected = np.array([[[[0.999925910207737, -0.999925910207737]]]])
bound = np.array([[[[0.025, 0.025]]]])
right = (abs(actual - expected) <= bound) | (actual == expected) | (np.isnan(actual) & np.isnan(expected))
np.set_printoptions(floatmode='unique')
print('expected:', expected)
print('actual:  ', actual)
raise SystemExit(0 if right.all() else 1)
