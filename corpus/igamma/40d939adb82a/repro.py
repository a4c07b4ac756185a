# igamma gives a wrong result (NaN in x, zero)
# Found by fuzzops on torch 2.13.0+cpu. Exits with 0 once the bug is gone.
import numpy as np
import torch

x = torch.from_numpy(np.array([np.nan], 'float32'))
other = torch.from_numpy(np.array([0.0], 'float32'))
result = torch.igamma(x, other)
actual = result.numpy(force=True)
expected = np.array([np.nan])
right = (actual == expected) | (np.isnan(actual) & np.isnan(expected))
np.set_printoptions(floatmode='unique')
print('expected:', expected)
print('actual:  ', actual)
raise SystemExit(0 if right.all() else 1)
