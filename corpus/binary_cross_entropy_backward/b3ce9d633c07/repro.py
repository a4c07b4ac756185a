# binary_cross_entropy_backward gives a wrong result (tiny values)
# Found by fuzzops on torch 2.13.0+cpu. Exits with 0 once the bug is gone.
import numpy as np
import torch

grad_output = torch.from_numpy(np.array(1.0, 'float32'))
x = torch.from_numpy(np.array([1e-20], 'float32'))
target = torch.from_numpy(np.array([1.0], 'float32'))
result = torch.ops.aten.binary_cross_entropy_backward(grad_output, x, target, None, 1)
actual = result.numpy(force=True)
expected = np.array([-1.0000000317344784e+20])
bound = np.array([192000000000000.0])
right = (abs(actual - expected) <= bound) | (actual == expected) | (np.isnan(actual) & np.isnan(expected))
np.set_printoptions(floatmode='unique')
print('expected:', expected)
print('actual:  ', actual)
raise SystemExit(0 if right.all() else 1)
