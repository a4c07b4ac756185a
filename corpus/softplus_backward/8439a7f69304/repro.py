# softplus_backward gives a wrong result (huge values)
# Found by fuzzops on torch 2.13.0+cpu. Exits with 0 once the bug is gone.
import numpy as np
import torch

grad_output = torch.from_numpy(np.array([3.4028235e+38], 'float32'))
x = torch.from_numpy(np.array([1.0], 'float32'))
result = torch.ops.aten.softplus_backward(grad_output, x, 1.0, 20.0)
actual = result.numpy(force=True)
expected = np.array([2.4876632866644553e+38])
bound = np.array([3.12e+32])
right = (abs(actual - expected) <= bound) | (actual == expected) | (np.isnan(actual) & np.isnan(expected))
np.set_printoptions(floatmode='unique')
print('expected:', expected)
print('actual:  ', actual)
raise SystemExit(0 if right.all() else 1)
