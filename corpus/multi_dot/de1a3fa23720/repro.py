# multi_dot gives a wrong result with out= (2+ tensors, 3+ tensors, out= the third input)
# Found by fuzzops on torch 2.13.0+cpu. Exits with 0 once the bug is gone.
import numpy as np
import torch

tensors_0 = torch.from_numpy(np.array([[1.0]], 'float32'))
tensors_1 = torch.from_numpy(np.array([[1.0]], 'float32'))
tensors_2 = torch.from_numpy(np.array([1.0], 'float32'))
out = tensors_2
try:
    torch.linalg.multi_dot((tensors_0, tensors_1, tensors_2), out=out)
except Exception as error:
    print('actual:', repr(error))
    raise SystemExit(0) from None
actual = tensors_2.numpy(force=True)
expected = np.array([1.0])
bound = np.array([5.99e-07])
right = (abs(actual - expected) <= bound) | (actual == expected) | (np.isnan(actual) & np.isnan(expected))
np.set_printoptions(floatmode='unique')
print('expected:', expected)
print('actual:  ', actual)
raise SystemExit(0 if right.all() else 1)
