# erf gives a wrong result (bfloat16)
# Found by fuzzops on torch 2.13.0+cpu. Exits with 0 once the bug is gone.
import numpy as np
import torch

x = torch.from_numpy(np.array([1.0011718e-08], 'float32')).to('cpu', torch.bfloat16)
result = torch.erf(x)
actual = result.float().numpy(force=True)
expected = np.array([1.1297013653700017e-08])
bound = np.array([3.7e-10])
right = (abs(actual - expected) <= bound) | (actual == expected) | (np.isnan(actual) & np.isnan(expected))
np.set_printoptions(floatmode='unique')
print('expected:', expected)
print('actual:  ', actual)
raise SystemExit(0 if right.all() else 1)
