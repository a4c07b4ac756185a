# exp2 gives a wrong gradient for x (half precision)
# Found by fuzzops on torch 2.13.0+cpu. Exits with 0 once the bug is gone.
import numpy as np
import torch

x = torch.from_numpy(np.array([14.6], 'float16')).requires_grad_()
result = torch.exp2(x)
upstream = torch.from_numpy(np.array([-3.0], 'float16'))
gradients = torch.autograd.grad(result, [x], upstream, allow_unused=True)
actual = np.zeros((1,)) if gradients[0] is None else gradients[0].numpy(force=True)
expected = np.array([-51695.77040135869])
bound = np.array([6940.0])
right = (abs(actual - expected) <= bound) | (actual == expected) | (np.isnan(actual) & np.isnan(expected))
np.set_printoptions(floatmode='unique')
print('expected:', expected)
print('actual:  ', actual)
raise SystemExit(0 if right.all() else 1)
