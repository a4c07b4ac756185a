# masked_softmax gives a wrong result (a strided view in x, a transposed view)
# Found by fuzzops on torch 2.13.0+cpu. Exits with 0 once the bug is gone.
import numpy as np
import torch

x = torch.from_numpy(np.array([1.0, 1.0, 1.0, 1.0], 'float32')).as_strided((2, 2), (1, 2), 0)
mask = torch.from_numpy(np.array([[False, True], [True, True]], 'bool'))
result = torch._masked_softmax(x, mask, None, None)
actual = result.numpy(force=True)
actual = actual.reshape(-1)[[1]]
expected = np.array([0.0])
bound = np.array([9.45e-38])
right = (abs(actual - expected) <= bound) | (actual == expected) | (np.isnan(actual) & np.isnan(expected))
np.set_printoptions(floatmode='unique')
print('expected:', expected)
print('actual:  ', actual)
raise SystemExit(0 if right.all() else 1)
