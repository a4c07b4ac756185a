# polygamma gives a wrong result
# Found by fuzzops on torch 2.13.0+cpu. Exits with 0 once the bug is gone.
import numpy as np
import torch

x = torch.from_numpy(np.array([2.0], 'float32'))
result = torch.polygamma(35, x)
actual = result.numpy(force=True)
expected = np.array([1.5036716209543052e+29])
bound = np.array([7.32e+24])
right = (abs(actual - expected) <= bound) | (actual == expected) | (np.isnan(actual) & np.isnan(expected))
np.set_printoptions(floatmode='unique')
print('expected:', expected)
print('actual:  ', actual)
raise SystemExit(0 if right.all() else 1)
