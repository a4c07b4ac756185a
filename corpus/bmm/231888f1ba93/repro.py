# bmm gives a wrong result with out= (8+ elements, a strided view, complex numbers, out= a conjugate view)
# Found by fuzzops on torch 2.13.0+cpu. Exits with 0 once the bug is gone.
import numpy as np
import torch

x = torch.from_numpy(np.full((1, 25, 4), 1 + 0j, 'complex64'))
other = torch.from_numpy(np.array([1 + 0j, 7 + 0j, 1 + 0j, 7 + 0j, 1 + 0j, 7 + 0j, 1 + 0j, 7 + 0j, 1 + 0j, 7 + 0j, 1 + 0j, 7 + 0j, 1 + 0j, 7 + 0j, 1 + 0j, 7 + 0j, 1 + 0j, 7 + 0j, 1 + 0j, 7 + 0j, 1 + 0j, 7 + 0j, 1 + 0j, 7 + 0j, 1 + 0j, 7 + 0j, 1 + 0j, 7 + 0j, 1 + 0j, 7 + 0j, 1j], 'complex64')).as_strided((1, 4, 4), (32, 8, 2), 0)
out = torch.from_numpy(np.full((1, 25, 4), 7 + 0j, 'complex64')).conj()
torch.bmm(x, other, out=out)
actual = out.numpy(force=True)
actual = actual.reshape(-1)[[3, 7, 11, 15, 19, 23, 27, 31]]
expected = np.array([(3+1j), (3+1j), (3+1j), (3+1j), (3+1j), (3+1j), (3+1j), (3+1j)])
right = (actual == expected) | (np.isnan(actual) & np.isnan(expected))
np.set_printoptions(floatmode='unique')
print('expected:', expected)
print('actual:  ', actual)
raise SystemExit(0 if right.all() else 1)
