# triu gives a wrong result with out= (a negative view, a strided view, out= the first input)
# Found by fuzzops on torch 2.13.0+cpu. Exits with 0 once the bug is gone.
import numpy as np
import torch

storage = torch.from_numpy(np.array([-1.0, -1.0, -1.0, -2.0], 'float32'))
x = torch._neg_view(storage.as_strided((2, 1, 1, 2), (2, 1, 2, 1), 0))
out = x
try:
    torch.triu(x, 0, out=out)
except Exception as error:
    print('actual:', repr(error))
    raise SystemExit(0) from None
actual = x.numpy(force=True)
expected = np.array([[[[1.0, 1.0]]], [[[1.0, 2.0]]]])
right = (actual == expected) | (np.isnan(actual) & np.isnan(expected))
np.set_printoptions(floatmode='unique')
print('expected:', expected)
print('actual:  ', actual)
raise SystemExit(0 if right.all() else 1)
