# grid_sample gives a wrong result (bfloat16, large values)
# Found by fuzzops on torch 2.13.0+cpu. Exits with 0 once the bug is gone.
import numpy as np
import torch
import torch.nn.functional as F

x = torch.from_numpy(np.array([[[[1.0]]]], 'float32')).to('cpu', torch.bfloat16)
grid = torch.from_numpy(np.array([[[[1.0, 100139008.0]]]], 'float32')).to('cpu', torch.bfloat16)
result = F.grid_sample(x, grid, 'bilinear', 'zeros', False)
actual = result.float().numpy(force=True)
expected = np.array([[[[0.0]]]])
bound = np.array([[[[1e-36]]]])
right = (abs(actual - expected) <= bound) | (actual == expected) | (np.isnan(actual) & np.isnan(expected))
np.set_printoptions(floatmode='unique')
print('expected:', expected)
print('actual:  ', actual)
raise SystemExit(0 if right.all() else 1)
