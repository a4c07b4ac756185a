# celu gives a wrong result (alpha, large values, negative values)
# Found by fuzzops on torch 2.13.0+cpu. Exits with 0 once the bug is gone.
import numpy as np
import torch
import torch.nn.functional as F

x = torch.from_numpy(np.array([-22.2], 'float32'))
result = F.celu(x, -0.25)
actual = result.numpy(force=True)
expected = np.array([-9.189488255227716e+37])
bound = np.array([1.25e+38])
right = (abs(actual - expected) <= bound) | (actual == expected) | (np.isnan(actual) & np.isnan(expected))
np.set_printoptions(floatmode='unique')
print('expected:', expected)
print('actual:  ', actual)
raise SystemExit(0 if right.all() else 1)
