# affine_grid raises BackendCompilerFailed (8+ elements)
# Found by fuzzops on torch/compile 2.13.0+cpu. Exits with 0 once the bug is gone.
import numpy as np
import torch
import torch.nn.functional as F

def program(theta):
    return (F.affine_grid(theta, (1, 3, 3, 3, 1), False),)

print('expected: a float32 tensor of shape (1, 3, 3, 1, 3)')
print('actual, when found: BackendCompilerFailed: RuntimeError: The tensor has a non-zero number of elements, but its data is not allocated yet.', flush=True)
theta = torch.from_numpy(np.array([[[1.0, 1.0, 1.0, 1.0], [1.0, 1.0, 1.0, 1.0], [1.0, 1.0, 1.0, 1.0]]], 'float32')).requires_grad_()
compiled = torch.compile(program, fullgraph=True)
result = compiled(theta)
print('actual:', result[0].numpy(force=True))
