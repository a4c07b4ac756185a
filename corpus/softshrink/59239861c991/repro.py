# softshrink gives a wrong result (NaN)
# Found by fuzzops on torch/compile 2.13.0+cpu. Exits with 0 once the bug is gone.
import numpy as np
import torch
import torch.nn.functional as F

def program(x):
    return (F.softshrink(x, 0.5),)

x = torch.from_numpy(np.array([np.nan], 'float32'))
compiled = torch.compile(program, fullgraph=True)
result = compiled(x)
actual = result[0].numpy(force=True)
expected = np.array([np.nan])
right = (actual == expected) | (np.isnan(actual) & np.isnan(expected))
np.set_printoptions(floatmode='unique')
print('expected:', expected)
print('actual:  ', actual)
raise SystemExit(0 if right.all() else 1)
