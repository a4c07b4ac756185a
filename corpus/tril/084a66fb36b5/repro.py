# tril writes outside its view with out= (canaries around out=, out= a transposed view)
# Found by fuzzops on torch 2.13.0+cpu. Exits with 0 once the bug is gone.
import numpy as np
import torch

x = torch.from_numpy(np.array([[[[1.0]]], [[[1.0]]]], 'float32'))
out_storage = torch.from_numpy(np.full((514,), 7.0, 'float32'))
out = out_storage.as_strided((2, 1, 1, 1), (1, 2, 2, 2), 256)
torch.tril(x, 0, out=out)
actual, expected = [], []
changed = out_storage.numpy(force=True) != 7.0
np.ndarray((2, 1, 1, 1), bool, changed, 256, (1, 2, 2, 2))[...] = False
actual += [f'out at {place - 256}' for place in np.flatnonzero(changed)]
print('expected:', expected)
print('actual:  ', actual)
raise SystemExit(0 if actual == expected else 1)
