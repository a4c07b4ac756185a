# matrix_exp gives a wrong gradient for x
# Found by fuzzops on torch 2.13.0+cpu. Exits with 0 once the bug is gone.
import numpy as np
import torch

x = torch.from_numpy(np.array([[0.3]], 'float32')).requires_grad_()
result = torch.linalg.matrix_exp(x)
upstream = torch.from_numpy(np.array([[0.2]], 'float32'))
gradients = torch.autograd.grad(result, [x], upstream, allow_unused=True)
actual = np.zeros((1, 1)) if gradients[0] is None else gradients[0].numpy(force=True)
expected = np.array([[0.2699717687564076]])
bound = np.array([[3.7e-06]])
right = (abs(actual - expected) <= bound) | (actual == expected) | (np.isnan(actual) & np.isnan(expected))
np.set_printoptions(floatmode='unique')
print('expected:', expected)
print('actual:  ', actual)
raise SystemExit(0 if right.all() else 1)
