# logdet gives a wrong gradient for x (a negative view, a strided view)
# Found by fuzzops on torch 2.13.0+cpu. Exits with 0 once the bug is gone.
import numpy as np
import torch

x = torch._neg_view(torch.from_numpy(np.array([-1.0, 7.0, -1.0, 7.0, -2.0, 7.0, -3.0], 'float32')).as_strided((2, 2), (4, 2), 0)).requires_grad_()
result = torch.logdet(x)
upstream = torch.from_numpy(np.array(1.0, 'float32'))
gradients = torch.autograd.grad(result, [x], upstream, allow_unused=True)
actual = np.zeros((2, 2)) if gradients[0] is None else gradients[0].numpy(force=True)
expected = np.array([[3.0, -2.0], [-1.0, 1.0]])
bound = np.array([[0.000332, 0.000332], [0.000332, 0.000332]])
right = (abs(actual - expected) <= bound) | (actual == expected) | (np.isnan(actual) & np.isnan(expected))
np.set_printoptions(floatmode='unique')
print('expected:', expected)
print('actual:  ', actual)
raise SystemExit(0 if right.all() else 1)
