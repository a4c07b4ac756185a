# avg_pool2d gives a wrong gradient for x (ceil_mode)
# Found by fuzzops on torch/compile 2.13.0+cpu. Exits with 0 once the bug is gone.
import numpy as np
import torch
import torch.nn.functional as F

def program(x):
    return (F.avg_pool2d(x, (3, 3), None, (0, 0), True, True, None),)

x = torch.from_numpy(np.array([[[[1.0]]]], 'float32')).requires_grad_()
compiled = torch.compile(program, fullgraph=True)
result = compiled(x)
upstream = torch.from_numpy(np.array([[[[1.0]]]], 'float32'))
gradients = torch.autograd.grad(result[0], [x], [upstream], allow_unused=True)
actual = np.zeros((1, 1, 1, 1)) if gradients[0] is None else gradients[0].numpy(force=True)
expected = np.array([[[[1.0]]]])
bound = np.array([[[[7.5e-07]]]])
right = (abs(actual - expected) <= bound) | (actual == expected) | (np.isnan(actual) & np.isnan(expected))
np.set_printoptions(floatmode='unique')
print('expected:', expected)
print('actual:  ', actual)
raise SystemExit(0 if right.all() else 1)
