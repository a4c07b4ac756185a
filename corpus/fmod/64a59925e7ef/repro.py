# fmod gives a wrong result (tiny values)
# Found by fuzzops on torch/compile 2.13.0+cpu. Exits with 0 once the bug is gone.
import numpy as np
import torch

def program(x, other):
    return (torch.fmod(x, other),)

x = torch.from_numpy(np.array([1.0, 1.0], 'float32'))
other = torch.from_numpy(np.array(1e-45, 'float32'))
compiled = torch.compile(program, fullgraph=True)
result = compiled(x, other)
actual = result[0].numpy(force=True)
expected = np.array([0.0, 0.0])
right = (actual == expected) | (np.isnan(actual) & np.isnan(expected))
np.set_printoptions(floatmode='unique')
print('expected:', expected)
print('actual:  ', actual)
raise SystemExit(0 if right.all() else 1)
