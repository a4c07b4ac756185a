# segment_reduce gives a wrong gradient for x (reduce=max)
# Found by fuzzops on torch 2.13.0+cpu. Exits with 0 once the bug is gone.
import numpy as np
import torch

x = torch.from_numpy(np.array([1.0, 1.0], 'float32')).requires_grad_()
result = torch.segment_reduce(x, 'max', lengths=torch.tensor((2,), device='cpu').repeat(1), axis=0, initial=None)
upstream = torch.from_numpy(np.array([-0.3], 'float32'))
gradients = torch.autograd.grad(result, [x], upstream, allow_unused=True)
actual = np.zeros((2,)) if gradients[0] is None else gradients[0].numpy(force=True)
expected = np.array([-0.15000000596046448, -0.15000000596046448])
bound = np.array([5.39e-08, 5.39e-08])
right = (abs(actual - expected) <= bound) | (actual == expected) | (np.isnan(actual) & np.isnan(expected))
np.set_printoptions(floatmode='unique')
print('expected:', expected)
print('actual:  ', actual)
raise SystemExit(0 if right.all() else 1)
