# linear gives a wrong result with out= (bias, out= the third input)
# Found by fuzzops on torch 2.13.0+cpu. Exits with 0 once the bug is gone.
import numpy as np
import torch
import torch.nn.functional as F

x = torch.from_numpy(np.array([1.0], 'float32'))
weight = torch.from_numpy(np.array([[1.0]], 'float32'))
bias = torch.from_numpy(np.array([2.0], 'float32'))
out = bias
try:
    F.linear(x, weight, bias, out=out)
except Exception as error:
    print('actual:', repr(error))
    raise SystemExit(0) from None
actual = bias.numpy(force=True)
expected = np.array([3.0])
bound = np.array([9.58e-07])
right = (abs(actual - expected) <= bound) | (actual == expected) | (np.isnan(actual) & np.isnan(expected))
np.set_printoptions(floatmode='unique')
print('expected:', expected)
print('actual:  ', actual)
raise SystemExit(0 if right.all() else 1)
