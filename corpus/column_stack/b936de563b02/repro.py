# column_stack gives a wrong result with out= (out= a strided view)
# Found by fuzzops on torch 2.13.0+cpu. Exits with 0 once the bug is gone.
import numpy as np
import torch

tensors_0 = torch.from_numpy(np.array([1.0], 'float32'))
storage = torch.from_numpy(np.array([7.0, 7.0], 'float32'))
out = storage.as_strided((1, 1), (2, 2), 1)
torch.column_stack((tensors_0,), out=out)
actual = out.numpy(force=True)
expected = np.array([[1.0]])
right = (actual == expected) | (np.isnan(actual) & np.isnan(expected))
np.set_printoptions(floatmode='unique')
print('expected:', expected)
print('actual:  ', actual)
raise SystemExit(0 if right.all() else 1)
