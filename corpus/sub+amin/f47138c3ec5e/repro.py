# sub+amin gives a wrong gradient for x1 (8+ elements, bfloat16)
# Found by fuzzops on torch/compile 2.13.0+cpu. Exits with 0 once the bug is gone.
import numpy as np
import torch

def program(x0, x1):
    t0 = torch.sub(x0, x1)
    t1 = torch.amin(t0, (), False)
    return (t1,)

x0 = torch.from_numpy(np.array([1.0, 1.0, 1.0, 1.0, 1.0, 1.0, 1.0, 1.0, 1.0, 1.0], 'float32')).to('cpu', torch.bfloat16)
x1 = torch.from_numpy(np.array([0.100097656, 0.100097656, 0.100097656, 0.100097656, 0.100097656, 0.100097656, 0.100097656, 0.100097656, 0.100097656, 0.100097656], 'float32')).to('cpu', torch.bfloat16).requires_grad_()
compiled = torch.compile(program, fullgraph=True)
result = compiled(x0, x1)
upstream = torch.from_numpy(np.array(0.0, 'float32')).to('cpu', torch.bfloat16)
gradients = torch.autograd.grad(result[0], [x1], [upstream], allow_unused=True)
actual = np.zeros((10,)) if gradients[0] is None else gradients[0].float().numpy(force=True)
expected = np.array([-0.0, -0.0, -0.0, -0.0, -0.0, -0.0, -0.0, -0.0, -0.0, -0.0])
bound = np.array([1.5e-37, 1.5e-37, 1.5e-37, 1.5e-37, 1.5e-37, 1.5e-37, 1.5e-37, 1.5e-37, 1.5e-37, 1.5e-37])
right = (abs(actual - expected) <= bound) | (actual == expected) | (np.isnan(actual) & np.isnan(expected))
np.set_printoptions(floatmode='unique')
print('expected:', expected)
print('actual:  ', actual)
raise SystemExit(0 if right.all() else 1)
