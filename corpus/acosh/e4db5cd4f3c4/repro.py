# acosh gives a wrong result (huge values)
# Found by fuzzops on torch/compile 2.13.0+cpu. Exits with 0 once the bug is gone.
import numpy as np
import torch

def program(x):
    return (torch.acosh(x),)

x = torch.from_numpy(np.array([1.0, 1e+20], 'float32'))
compiled = torch.compile(program, fullgraph=True)
result = compiled(x)
actual = result[0].numpy(force=True)
expected = np.array([0.0, 46.744849060481734])
bound = np.array([4.9e-38, 2.3e-05])
right = (abs(actual - expected) <= bound) | (actual == expected) | (np.isnan(actual) & np.isnan(expected))
np.set_printoptions(floatmode='unique')
print('expected:', expected)
print('actual:  ', actual)
raise SystemExit(0 if right.all() else 1)
