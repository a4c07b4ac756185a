# binary_cross_entropy_backward gives a wrong result with out= (one tensor passed twice, out= the third input, reduction, weight)
# Found by fuzzops on torch 2.13.0+cpu. Exits with 0 once the bug is gone.
import numpy as np
import torch

grad_output = torch.from_numpy(np.array([1.0], 'float32'))
x = torch.from_numpy(np.array([0.5], 'float32'))
target = torch.from_numpy(np.array([1.0], 'float32'))
out = target
try:
    torch.ops.aten.binary_cross_entropy_backward(grad_output, x, target, target, 0, grad_input=out)
except Exception as error:
    print('actual:', repr(error))
    raise SystemExit(0) from None
actual = target.numpy(force=True)
expected = np.array([-2.0])
bound = np.array([2.64e-06])
right = (abs(actual - expected) <= bound) | (actual == expected) | (np.isnan(actual) & np.isnan(expected))
np.set_printoptions(floatmode='unique')
print('expected:', expected)
print('actual:  ', actual)
raise SystemExit(0 if right.all() else 1)
