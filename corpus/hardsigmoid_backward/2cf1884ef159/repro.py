# hardsigmoid_backward gives a wrong result (float64)
# Found by fuzzops on torch 2.13.0+cpu. Exits with 0 once the bug is gone.
import numpy as np
import torch

grad_output = torch.from_numpy(np.array([1.0], 'float64'))
x = torch.from_numpy(np.array([1.0], 'float64'))
result = torch.ops.aten.hardsigmoid_backward(grad_output, x)
actual = result.numpy(force=True)
expected = np.array([0.16666666666666666])
bound = np.array([2.23e-16])
right = (abs(actual - expected) <= bound) | (actual == expected) | (np.isnan(actual) & np.isnan(expected))
np.set_printoptions(floatmode='unique')
print('expected:', expected)
print('actual:  ', actual)
raise SystemExit(0 if right.all() else 1)
