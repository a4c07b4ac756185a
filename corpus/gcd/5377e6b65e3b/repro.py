# gcd gives a wrong result (huge values, integers, negative values)
# Found by fuzzops on torch 2.13.0+cpu. Exits with 0 once the bug is gone.
import numpy as np
import torch

x = torch.from_numpy(np.array([-2147483648], 'int32'))
other = torch.from_numpy(np.array([16777217], 'int32'))
result = torch.gcd(x, other)
actual = result.numpy(force=True)
expected = np.array([1], 'int32')
print('expected:', expected)
print('actual:  ', actual)
raise SystemExit(0 if np.array_equal(actual, expected) else 1)
