# max_pool2d raises RuntimeError in backward (8+ elements, infinity, negative values, padding, stride)
# Found by fuzzops on torch/compile 2.13.0+cpu. Exits with 0 once the bug is gone.
import numpy as np
import torch
import torch.nn.functional as F

def program(x):
    return (F.max_pool2d(x, (3, 1), (1, 2), (1, 0), (1, 1), False, False),)

print('expected: gradients')
print('actual, when found: RuntimeError: index out of bounds: 0 <= tmp10 < 34L', flush=True)
x = np.full((128, 17, 2), 1.0, 'float32')
x.flat[[1156, 1158]] = [-np.inf, -np.inf]
x = torch.from_numpy(x).requires_grad_()
compiled = torch.compile(program, fullgraph=True)
result = compiled(x)
upstream = torch.from_numpy(np.full((128, 17, 1), 1.0, 'float32'))
gradients = torch.autograd.grad(result[0], [x], [upstream], allow_unused=True)
print('actual:', [None if g is None else g.numpy(force=True) for g in gradients])
