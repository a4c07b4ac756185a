# mul gives a wrong gradient for x (a negative view)
# Found by fuzzops on torch/compile 2.13.0+cpu. Exits with 0 once the bug is gone.
import numpy as np
import torch

def program(x, other):
    return (torch.mul(x, other),)

x = torch._neg_view(torch.from_numpy(np.array([-1.0], 'float32'))).requires_grad_()
other = torch._neg_view(torch.from_numpy(np.array([-1.0], 'float32')))
compiled = torch.compile(program, fullgraph=True)
result = compiled(x, other)
upstream = torch.from_numpy(np.array([1.0], 'float32'))
gradients = torch.autograd.grad(result[0], [x], [upstream], allow_unused=True)
actual = np.zeros((1,)) if gradients[0] is None else gradients[0].numpy(force=True)
expected = np.array([1.0])
bound = np.array([1.2e-07])
right = (abs(actual - expected) <= bound) | (actual == expected) | (np.isnan(actual) & np.isnan(expected))
np.set_printoptions(floatmode='unique')
print('expected:', expected)
print('actual:  ', actual)
raise SystemExit(0 if right.all() else 1)
