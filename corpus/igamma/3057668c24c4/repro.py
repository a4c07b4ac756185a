# igamma gives a wrong result
# Found by fuzzops on torch 2.13.0+cpu. Exits with 0 once the bug is gone.
import numpy as np
import torch

x = torch.from_numpy(np.array([197.0], 'float32'))
other = torch.from_numpy(np.array([120.0], 'float32'))
result = torch.igamma(x, other)
actual = result.numpy(force=True)
expected = np.array([7.633339223357212e-11])
bound = np.array([7.01e-14])
right = (abs(actual - expected) <= bound) | (actual == expected) | (np.isnan(actual) & np.isnan(expected))
np.set_printoptions(floatmode='unique')
print('expected:', expected)
print('actual:  ', actual)
raise SystemExit(0 if right.all() else 1)
