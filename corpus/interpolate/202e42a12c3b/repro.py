# interpolate gives a wrong result (antialias, mode=bilinear, size)
# Found by fuzzops on torch 2.13.0+cpu. Exits with 0 once the bug is gone.
import numpy as np
import torch
import torch.nn.functional as F

x = torch.from_numpy(np.array([[[[1.0], [2.0]]]], 'float32'))
result = F.interpolate(x, (3, 1), None, 'bilinear', None, None, True)
actual = result.numpy(force=True)
expected = np.array([[[[1.0], [1.5], [2.0]]]])
bound = np.array([[[[4.6e-06], [9e-06], [1.1e-05]]]])
right = (abs(actual - expected) <= bound) | (actual == expected) | (np.isnan(actual) & np.isnan(expected))
np.set_printoptions(floatmode='unique')
print('expected:', expected)
print('actual:  ', actual)
raise SystemExit(0 if right.all() else 1)
