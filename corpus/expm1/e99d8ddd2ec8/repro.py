# expm1 gives a wrong result
# Found by fuzzops on torch/compile 2.13.0+cpu. Exits with 0 once the bug is gone.
import numpy as np
import torch

def program(x):
    return (torch.expm1(x),)

x = torch.from_numpy(np.array([1.0, 0.001], 'float32'))
compiled = torch.compile(program, fullgraph=True)
result = compiled(x)
actual = result[0].numpy(force=True)
expected = np.array([1.7182818284590453, 0.0010005002142533142])
bound = np.array([8.6e-07, 5e-10])
right = (abs(actual - expected) <= bound) | (actual == expected) | (np.isnan(actual) & np.isnan(expected))
np.set_printoptions(floatmode='unique')
print('expected:', expected)
print('actual:  ', actual)
raise SystemExit(0 if right.all() else 1)
