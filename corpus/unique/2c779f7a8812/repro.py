# unique raises AssertionError (8+ elements, dim)
# Found by fuzzops on torch/compile 2.13.0+cpu. Exits with 0 once the bug is gone.
import numpy as np
import torch

def program(x):
    return (torch.unique(x, return_inverse=False, return_counts=False, dim=2),)

print('expected: [1.0, 1.0, 1.0, 1.0, 1.0, 1.0, 1.0, 2.0]')
print('actual, when found: AssertionError: expected size 2==2, stride 2==4 at dim=0; expected size 2==2, stride 1==2 at dim=1; expected size 2==2, stride 4==1 at dim=2', flush=True)
x = torch.from_numpy(np.array([[[1.0, 1.0], [1.0, 1.0]], [[1.0, 1.0], [1.0, 2.0]]], 'float32'))
compiled = torch.compile(program, fullgraph=True)
result = compiled(x)
print('actual:', result[0].numpy(force=True))
