# airy_ai gives a wrong result (huge values, negative values)
# Found by fuzzops on torch 2.13.0+cpu. Exits with 0 once the bug is gone.
import numpy as np
import torch

x = torch.from_numpy(np.array([-1e+30], 'float32'))
result = torch.special.airy_ai(x)
actual = result.numpy(force=True)
expected = np.array([1.160295574073857e-08])
bound = np.array([758000.0])
right = (abs(actual - expected) <= bound) | (actual == expected) | (np.isnan(actual) & np.isnan(expected))
np.set_printoptions(floatmode='unique')
print('expected:', expected)
print('actual:  ', actual)
raise SystemExit(0 if right.all() else 1)
