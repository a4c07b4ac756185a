# linear_cross_entropy gives a wrong result (batch_chunk_size, ignore_index, NaN)
# Found by fuzzops on torch 2.13.0+cpu. Exits with 0 once the bug is gone.
import numpy as np
import torch
import torch.nn.functional as F

x = torch.from_numpy(np.array([[1.0]], 'float32'))
linear_weight = torch.from_numpy(np.array([[np.nan]], 'float32'))
target = torch.from_numpy(np.array([5], 'int64'))
result = F.linear_cross_entropy(x, linear_weight, target, linear_bias=None, weight=None, reduction='none', ignore_index=5, label_smoothing=0.0, options=torch.nn.LinearCrossEntropyOptions(batch_chunk_size=1, chunking_method=None))
actual = result.numpy(force=True)
expected = np.array([0.0])
right = (actual == expected) | (np.isnan(actual) & np.isnan(expected))
np.set_printoptions(floatmode='unique')
print('expected:', expected)
print('actual:  ', actual)
raise SystemExit(0 if right.all() else 1)
