# searchsorted gives a wrong result with out= (integers, out= the first input, out_int32)
# Found by fuzzops on torch 2.13.0+cpu. Exits with 0 once the bug is gone.
import numpy as np
import torch

x = torch.from_numpy(np.array([1, 1], 'int32'))
values = torch.from_numpy(np.array([1, 1], 'int32'))
out = x
try:
    torch.searchsorted(x, values, out_int32=True, right=False, out=out)
except Exception as error:
    print('actual:', repr(error))
    raise SystemExit(0) from None
actual = x.numpy(force=True)
expected = np.array([0, 0], 'int32')
print('expected:', expected)
print('actual:  ', actual)
raise SystemExit(0 if np.array_equal(actual, expected) else 1)
