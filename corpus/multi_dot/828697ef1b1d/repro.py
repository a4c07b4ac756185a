# multi_dot gives a wrong result with out= (2+ tensors, out= the second input)
# Found by fuzzops on torch 2.13.0+cpu. Exits with 0 once the bug is gone.
import numpy as np
import torch

tensors_0 = torch.from_numpy(np.array([[1.0]], 'float32'))
tensors_1 = torch.from_numpy(np.array([1.0], 'float32'))
out = tensors_1
try:
    torch.linalg.multi_dot((tensors_0, tensors_1), out=out)
except Exception as error:
    print('actual:', repr(error))
    raise SystemExit(0) from None
actual = tensors_1.numpy(force=True)
expected = np.array([1.0])
right = (actual == expected) | (np.isnan(actual) & np.isnan(expected))
np.set_printoptions(floatmode='unique')
print('expected:', expected)
print('actual:  ', actual)
raise SystemExit(0 if right.all() else 1)
