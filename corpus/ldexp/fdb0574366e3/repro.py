# ldexp gives a wrong result (huge values, int64, mixed dtypes)
# Found by fuzzops on torch 2.13.0+cpu. Exits with 0 once the bug is gone.
import numpy as np
import torch

x = torch.from_numpy(np.array([1.0], 'float32'))
other = torch.from_numpy(np.array([2147483648], 'int64'))
result = torch.ldexp(x, other)
actual = result.numpy(force=True)
expected = np.array([np.inf])
right = (actual == expected) | (np.isnan(actual) & np.isnan(expected))
np.set_printoptions(floatmode='unique')
print('expected:', expected)
print('actual:  ', actual)
raise SystemExit(0 if right.all() else 1)
