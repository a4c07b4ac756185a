# embedding_bag gives a wrong result (mode=max, NaN)
# Found by fuzzops on torch 2.13.0+cpu. Exits with 0 once the bug is gone.
import numpy as np
import torch
import torch.nn.functional as F

x = torch.from_numpy(np.array([[1, 0]], 'int64'))
weight = torch.from_numpy(np.array([[np.nan], [1.0]], 'float32'))
result = F.embedding_bag(x, weight, None, None, 2.0, False, 'max', False, None, False, None)
actual = result.numpy(force=True)
expected = np.array([[np.nan]])
right = (actual == expected) | (np.isnan(actual) & np.isnan(expected))
np.set_printoptions(floatmode='unique')
print('expected:', expected)
print('actual:  ', actual)
raise SystemExit(0 if right.all() else 1)
