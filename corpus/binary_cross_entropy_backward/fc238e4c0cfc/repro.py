# binary_cross_entropy_backward gives a wrong result (a negative view)
# Found by fuzzops on torch/compile 2.13.0+cpu. Exits with 0 once the bug is gone.
import numpy as np
import torch

def program(grad_output, x, target):
    return (torch.ops.aten.binary_cross_entropy_backward(grad_output, x, target, None, 1),)

grad_output = torch.from_numpy(np.array(1.0, 'float32'))
x = torch.from_numpy(np.array([0.5], 'float32'))
target = torch._neg_view(torch.from_numpy(np.array([-1.0], 'float32')))
compiled = torch.compile(program, fullgraph=True)
result = compiled(grad_output, x, target)
actual = result[0].numpy(force=True)
expected = np.array([-2.0])
bound = np.array([4.07e-06])
right = (abs(actual - expected) <= bound) | (actual == expected) | (np.isnan(actual) & np.isnan(expected))
np.set_printoptions(floatmode='unique')
print('expected:', expected)
print('actual:  ', actual)
raise SystemExit(0 if right.all() else 1)
