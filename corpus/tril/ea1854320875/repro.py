# tril gives a wrong result with out= (a conjugate view, a strided view, complex numbers, out= the first input)
# Found by fuzzops on torch 2.13.0+cpu. Exits with 0 once the bug is gone.
import numpy as np
import torch

storage = torch.from_numpy(np.array([1 - 0j, 1 - 0j, 1 - 0j, 1 - 0j], 'complex64'))
x = storage.as_strided((2, 1, 1, 2), (2, 1, 2, 1), 0).conj()
out = x
try:
    torch.tril(x, 0, out=out)
except Exception as error:
    print('actual:', repr(error))
    raise SystemExit(0) from None
actual = x.numpy(force=True)
expected = np.array([[[[(1+0j), 0j]]], [[[(1+0j), 0j]]]])
right = (actual == expected) | (np.isnan(actual) & np.isnan(expected))
np.set_printoptions(floatmode='unique')
print('expected:', expected)
print('actual:  ', actual)
raise SystemExit(0 if right.all() else 1)
