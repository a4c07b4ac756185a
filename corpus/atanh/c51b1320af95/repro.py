# atanh gives a wrong result
# Found by fuzzops on torch/compile 2.13.0+cpu. Exits with 0 once the bug is gone.
import numpy as np
import torch

def program(x):
    return (torch.atanh(x),)

x = torch.from_numpy(np.array([1.0, 1.0, 1.0, 1.0, 1.0, 1.0, 1e-05, 1.0], 'float32'))
compiled = torch.compile(program, fullgraph=True)
result = compiled(x)
actual = result[0].numpy(force=True)
expected = np.array([np.inf, np.inf, np.inf, np.inf, np.inf, np.inf, 9.999999747712085e-06, np.inf])
bound = np.array([0.0, 0.0, 0.0, 0.0, 0.0, 0.0, 5e-12, 0.0])
right = (abs(actual - expected) <= bound) | (actual == expected) | (np.isnan(actual) & np.isnan(expected))
np.set_printoptions(floatmode='unique')
print('expected:', expected)
print('actual:  ', actual)
raise SystemExit(0 if right.all() else 1)
