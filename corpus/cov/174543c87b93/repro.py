# cov raises Unsupported
# Found by fuzzops on torch/compile 2.13.0+cpu. Exits with 0 once the bug is gone.
import numpy as np
import torch

def program(x):
    return (torch.cov(x, correction=1, fweights=None, aweights=None),)

print('expected: 0.0')
print('actual, when found: Unsupported: Data dependent operator', flush=True)
x = torch.from_numpy(np.array([1.0, 1.0, 1.0], 'float32'))
compiled = torch.compile(program, fullgraph=True)
result = compiled(x)
print('actual:', result[0].numpy(force=True))
