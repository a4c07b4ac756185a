# soft_margin_loss gives a wrong result (large values, negative values)
# Found by fuzzops on torch 2.13.0+cpu. Exits with 0 once the bug is gone.
import numpy as np
import torch
import torch.nn.functional as F

x = torch.from_numpy(np.array([100.0], 'float32'))
target = torch.from_numpy(np.array([-1.0], 'float32'))
result = F.soft_margin_loss(x, target, reduction='none')
actual = result.numpy(force=True)
expected = np.array([100.0])
bound = np.array([6.3e-05])
right = (abs(actual - expected) <= bound) | (actual == expected) | (np.isnan(actual) & np.isnan(expected))
np.set_printoptions(floatmode='unique')
print('expected:', expected)
print('actual:  ', actual)
raise SystemExit(0 if right.all() else 1)
