# adaptive_avg_pool3d gives a wrong result (half precision, huge values)
# Found by fuzzops on torch 2.13.0+cpu. Exits with 0 once the bug is gone.
import numpy as np
import torch
import torch.nn.functional as F

x = torch.from_numpy(np.array([[[[32992.0], [32992.0]]]], 'float16'))
result = F.adaptive_avg_pool3d(x, (None, 1, 2))
actual = result.numpy(force=True)
expected = np.array([[[[32992.0, 32992.0]]]])
bound = np.array([[[[64.8, 64.8]]]])
right = (abs(actual - expected) <= bound) | (actual == expected) | (np.isnan(actual) & np.isnan(expected))
np.set_printoptions(floatmode='unique')
print('expected:', expected)
print('actual:  ', actual)
raise SystemExit(0 if right.all() else 1)
