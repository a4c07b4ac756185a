# celu gives a wrong result (a third call, alpha, negative values)
# Found by fuzzops on torch/compile 2.13.0+cpu. Exits with 0 once the bug is gone.
import numpy as np
import torch
import torch.nn.functional as F

def program(x, number):
    return (F.celu(x, number),)

x = torch.from_numpy(np.array([-1.0], 'float32')).requires_grad_()
compiled = torch.compile(program, fullgraph=True)
for number in [3.0, 1.0, 0.125]:
    result = compiled(x, number)
    upstream = torch.from_numpy(np.array([1.0], 'float32'))
    gradients = torch.autograd.grad(result[0], [x], [upstream], allow_unused=True)
actual = result[0].numpy(force=True)
expected = np.array([-0.12495806717151219])
bound = np.array([3e-08])
right = (abs(actual - expected) <= bound) | (actual == expected) | (np.isnan(actual) & np.isnan(expected))
np.set_printoptions(floatmode='unique')
print('expected:', expected)
print('actual:  ', actual)
raise SystemExit(0 if right.all() else 1)
