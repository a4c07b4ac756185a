# histogram gives a wrong result (8+ elements, bfloat16, bins)
# Found by fuzzops on torch 2.13.0+cpu. Exits with 0 once the bug is gone.
import numpy as np
import torch

x = torch.from_numpy(np.full((410,), 1.0, 'float32')).to('cpu', torch.bfloat16)
bins = torch.from_numpy(np.array([1.0, 2.0], 'float32')).to('cpu', torch.bfloat16)
result = torch.histogram(x, bins, weight=None, density=False)
actual = result[0].float().numpy(force=True)
expected = np.array([410.0])
bound = np.array([6.45])
right = (abs(actual - expected) <= bound) | (actual == expected) | (np.isnan(actual) & np.isnan(expected))
np.set_printoptions(floatmode='unique')
print('expected:', expected)
print('actual:  ', actual)
raise SystemExit(0 if right.all() else 1)
