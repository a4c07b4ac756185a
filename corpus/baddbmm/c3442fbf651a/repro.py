# baddbmm gives a wrong result (8+ elements, alpha, beta, bfloat16)
# Found by fuzzops on torch 2.13.0+cpu. Exits with 0 once the bug is gone.
import numpy as np
import torch

x = torch.from_numpy(np.array([1.0], 'float32')).to('cpu', torch.bfloat16)
left = torch.from_numpy(np.full((4, 3, 22), 1.0, 'float32')).to('cpu', torch.bfloat16)
right = torch.from_numpy(np.full((4, 22, 16), 1.0, 'float32')).to('cpu', torch.bfloat16)
result = torch.baddbmm(x, left, right, beta=100.0, alpha=0)
actual = result.float().numpy(force=True)
actual = actual.reshape(-1)[[0, 1, 2, 3, 4, 5, 6, 7]]
expected = np.array([100.0, 100.0, 100.0, 100.0, 100.0, 100.0, 100.0, 100.0])
bound = np.array([3.14, 3.14, 3.14, 3.14, 3.14, 3.14, 3.14, 3.14])
right = (abs(actual - expected) <= bound) | (actual == expected) | (np.isnan(actual) & np.isnan(expected))
np.set_printoptions(floatmode='unique')
print('expected:', expected)
print('actual:  ', actual)
raise SystemExit(0 if right.all() else 1)
