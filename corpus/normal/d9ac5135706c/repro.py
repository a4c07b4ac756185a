# normal gives a wrong result with out= (out= the first input, small values, std)
# Found by fuzzops on torch 2.13.0+cpu. Exits with 0 once the bug is gone.
import numpy as np
import torch

mean = torch.from_numpy(np.array([1.0], 'float32'))
std = torch.from_numpy(np.array([0.001], 'float32'))
out = mean
try:
    torch.normal(mean, std, out=out)
except Exception as error:
    print('actual:', repr(error))
    raise SystemExit(0) from None
actual = mean.numpy(force=True)
expected = np.array([1.0000000014305115])
bound = np.array([0.0121])
right = (abs(actual - expected) <= bound) | (actual == expected) | (np.isnan(actual) & np.isnan(expected))
np.set_printoptions(floatmode='unique')
print('expected:', expected)
print('actual:  ', actual)
raise SystemExit(0 if right.all() else 1)
