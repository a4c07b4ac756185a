# ldexp gives a wrong result (huge values, integers, mixed dtypes)
# Found by fuzzops on torch/compile 2.13.0+cpu. Exits with 0 once the bug is gone.
import numpy as np
import torch

def program(x, other):
    return (torch.ldexp(x, other),)

x = torch.from_numpy(np.array([1.0, 1.0, 1.0, 1.0], 'float32'))
other = torch.from_numpy(np.array([2147483647, 1, 1, 1], 'int32'))
compiled = torch.compile(program, fullgraph=True)
result = compiled(x, other)
actual = result[0].numpy(force=True)
expected = np.array([np.inf, 2.0, 2.0, 2.0])
bound = np.array([0.0, 9.58e-07, 9.58e-07, 9.58e-07])
right = (abs(actual - expected) <= bound) | (actual == expected) | (np.isnan(actual) & np.isnan(expected))
np.set_printoptions(floatmode='unique')
print('expected:', expected)
print('actual:  ', actual)
raise SystemExit(0 if right.all() else 1)
