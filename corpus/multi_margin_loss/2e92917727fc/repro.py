# multi_margin_loss gives a wrong result (NaN)
# Found by fuzzops on torch 2.13.0+cpu. Exits with 0 once the bug is gone.
import numpy as np
import torch
import torch.nn.functional as F

x = torch.from_numpy(np.array([1.0, np.nan], 'float32'))
target = torch.from_numpy(np.array(0, 'int64'))
result = F.multi_margin_loss(x, target, 1, 1.0, None, reduction='none')
actual = result.numpy(force=True)
expected = np.array(np.nan)
right = (actual == expected) | (np.isnan(actual) & np.isnan(expected))
np.set_printoptions(floatmode='unique')
print('expected:', expected)
print('actual:  ', actual)
raise SystemExit(0 if right.all() else 1)
