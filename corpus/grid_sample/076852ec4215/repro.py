# grid_sample gives a wrong result (8+ elements, NaN)
# Found by fuzzops on torch/compile 2.13.0+cpu. Exits with 0 once the bug is gone.
import numpy as np
import torch
import torch.nn.functional as F

def program(x, grid):
    return (F.grid_sample(x, grid, 'bilinear', 'zeros', False),)

x = torch.from_numpy(np.array([[[[np.nan, 1.0], [1.0, 1.0]], [[1.0, 1.0], [1.0, 1.0]]]], 'float32'))
grid = torch.from_numpy(np.array([[[[1.0, 1.0], [1.0, 1.0]], [[1.0, 1.0], [1.0, 1.0]]]], 'float32'))
compiled = torch.compile(program, fullgraph=True)
result = compiled(x, grid)
actual = result[0].numpy(force=True)
expected = np.array([[[[0.25, 0.25], [0.25, 0.25]], [[0.25, 0.25], [0.25, 0.25]]]])
bound = np.array([[[[8.9e-07, 8.9e-07], [8.9e-07, 8.9e-07]], [[8.9e-07, 8.9e-07], [8.9e-07, 8.9e-07]]]])
right = (abs(actual - expected) <= bound) | (actual == expected) | (np.isnan(actual) & np.isnan(expected))
np.set_printoptions(floatmode='unique')
print('expected:', expected)
print('actual:  ', actual)
raise SystemExit(0 if right.all() else 1)
