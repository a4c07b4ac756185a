# tril gives a wrong result in place (an expanded view)
# Found by fuzzops on torch 2.13.0+cpu. Exits with 0 once the bug is gone.
import numpy as np
import torch

storage = torch.from_numpy(np.array([1.0, 1.0], 'float32'))
x = storage.as_strided((2, 2), (0, 1), 0)
try:
    x.tril_(0)
except Exception as error:
    print('actual:', repr(error))
    raise SystemExit(0) from None
actual = x.numpy(force=True)
expected = np.array([[1.0, 0.0], [1.0, 1.0]])
right = (actual == expected) | (np.isnan(actual) & np.isnan(expected))
np.set_printoptions(floatmode='unique')
print('expected:', expected)
print('actual:  ', actual)
raise SystemExit(0 if right.all() else 1)
