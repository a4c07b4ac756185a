# any gives a wrong result with out= (dim, keepdim, narrow integers, out= the first input, unsigned integers)
# Found by fuzzops on torch 2.13.0+cpu. Exits with 0 once the bug is gone.
import numpy as np
import torch

x = torch.from_numpy(np.array([[1, 1]], 'uint8'))
out = x
try:
    torch.any(x, 0, True, out=out)
except Exception as error:
    print('actual:', repr(error))
    raise SystemExit(0) from None
actual = x.numpy(force=True)
expected = np.array([[1, 1]], 'uint8')
print('expected:', expected)
print('actual:  ', actual)
raise SystemExit(0 if np.array_equal(actual, expected) else 1)
