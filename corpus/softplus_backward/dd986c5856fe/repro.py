# softplus_backward gives a wrong result (large values, threshold)
# Found by fuzzops on torch 2.13.0+cpu. Exits with 0 once the bug is gone.
import numpy as np
import torch

grad_output = torch.from_numpy(np.array([1.0], 'float32'))
x = torch.from_numpy(np.array([100.0], 'float32'))
result = torch.ops.aten.softplus_backward(grad_output, x, 1.0, 200.0)
actual = result.numpy(force=True)
expected = np.array([1.0])
bound = np.array([1.08e-06])
right = (abs(actual - expected) <= bound) | (actual == expected) | (np.isnan(actual) & np.isnan(expected))
np.set_printoptions(floatmode='unique')
print('expected:', expected)
print('actual:  ', actual)
raise SystemExit(0 if right.all() else 1)
