# add gives a wrong result (a changing number, alpha, scalar other)
# Found by fuzzops on torch/compile 2.13.0+cpu. Exits with 0 once the bug is gone.
import numpy as np
import torch

def program(x, number):
    return (torch.add(x, number, alpha=2),)

x = torch.from_numpy(np.array([1.0], 'float32'))
compiled = torch.compile(program, fullgraph=True)
for number in [-1.0, 0.9]:
    result = compiled(x, number)
actual = result[0].numpy(force=True)
expected = np.array([2.8])
bound = np.array([6.11e-07])
right = (abs(actual - expected) <= bound) | (actual == expected) | (np.isnan(actual) & np.isnan(expected))
np.set_printoptions(floatmode='unique')
print('expected:', expected)
print('actual:  ', actual)
raise SystemExit(0 if right.all() else 1)
