# normal gives a wrong result with out= (large values, out= the first input)
# Found by fuzzops on torch 2.13.0+cpu. Exits with 0 once the bug is gone.
import numpy as np
import torch

mean = torch.from_numpy(np.array([1000.0], 'float32'))
out = mean
try:
    torch.normal(mean, 1.0, out=out)
except Exception as error:
    print('actual:', repr(error))
    raise SystemExit(0) from None
actual = mean.numpy(force=True)
expected = np.array([1000.0000014305115])
bound = np.array([12.1])
right = (abs(actual - expected) <= bound) | (actual == expected) | (np.isnan(actual) & np.isnan(expected))
np.set_printoptions(floatmode='unique')
print('expected:', expected)
print('actual:  ', actual)
raise SystemExit(0 if right.all() else 1)
