# gather gives a wrong result (an expanded view, int32 indices)
# Found by fuzzops on torch 2.13.0+cpu. Exits with 0 once the bug is gone.
import numpy as np
import torch

x = torch.from_numpy(np.array([[1.0, 1.0], [1.0, 2.0]], 'float32'))
index = torch.from_numpy(np.array([0, 1], 'int32')).as_strided((2, 2), (1, 0), 0)
result = torch.gather(x, 0, index)
actual = result.numpy(force=True)
expected = np.array([[1.0, 1.0], [1.0, 2.0]])
right = (actual == expected) | (np.isnan(actual) & np.isnan(expected))
np.set_printoptions(floatmode='unique')
print('expected:', expected)
print('actual:  ', actual)
raise SystemExit(0 if right.all() else 1)
