# unique_consecutive raises AssertionError (negative dim)
# Found by fuzzops on torch/compile 2.13.0+cpu. Exits with 0 once the bug is gone.
import numpy as np
import torch

def program(x):
    return (torch.unique_consecutive(x, return_inverse=False, return_counts=False, dim=-1),)

print('expected: [[1.0]]')
print('actual, when found: AssertionError: wrong number of dimensions2 for op: torch.ops.aten.unique_consecutive.default', flush=True)
x = torch.from_numpy(np.array([[1.0]], 'float32'))
compiled = torch.compile(program, fullgraph=True)
result = compiled(x)
print('actual:', result[0].numpy(force=True))
