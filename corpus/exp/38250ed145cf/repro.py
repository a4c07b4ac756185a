# exp gives a wrong result (a negative view)
# Found by fuzzops on torch/compile 2.13.0+cpu. Exits with 0 once the bug is gone.
import numpy as np
import torch

def program(x):
    return (torch.exp(x),)

x = torch._neg_view(torch.from_numpy(np.array([-1.0], 'float32')))
compiled = torch.compile(program, fullgraph=True)
result = compiled(x)
actual = result[0].numpy(force=True)
expected = np.array([2.718281828459045])
bound = np.array([1.3e-06])
right = (abs(actual - expected) <= bound) | (actual == expected) | (np.isnan(actual) & np.isnan(expected))
np.set_printoptions(floatmode='unique')
print('expected:', expected)
print('actual:  ', actual)
raise SystemExit(0 if right.all() else 1)
