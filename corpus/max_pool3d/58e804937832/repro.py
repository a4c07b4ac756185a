# max_pool3d gives a wrong secondary result (a strided view, narrow integers, rank 5+, return_indices, unsigned integers, zero)
# Found by fuzzops on torch 2.13.0+cpu. Exits with 0 once the bug is gone.
import numpy as np
import torch
import torch.nn.functional as F

x = torch.from_numpy(np.array([1, 0], 'uint8')).as_strided((1, 1, 2, 1, 1), (2, 1, 1, 1, 1), 0)
result = F.max_pool3d(x, (1, 1, 1), None, (0, 0, 0), (1, 1, 1), False, True)
actual = result[1].numpy(force=True)
expected = np.array([[[[[0]], [[1]]]]], 'int64')
print('expected:', expected)
print('actual:  ', actual)
raise SystemExit(0 if np.array_equal(actual, expected) else 1)
