# adaptive_avg_pool3d gives a wrong result (half precision)
# Found by fuzzops on torch 2.13.0+cpu. Exits with 0 once the bug is gone.
import numpy as np
import torch
import torch.nn.functional as F

x = np.full((1, 2, 2, 15), 1.0, 'float16')
x.flat[[38, 39, 40, 41, 42, 43, 44, 52, 53, 54, 55, 56, 57, 58, 59]] = [0.1, 0.1, 0.1, 0.1, 0.1, 0.1, 0.1, 0.1, 0.1, 0.1, 0.1, 0.1, 0.1, 0.1, 0.1]
x = torch.from_numpy(x)
result = F.adaptive_avg_pool3d(x, (1, 1, 2))
actual = result.numpy(force=True)
expected = np.array([[[[0.9718742370605469, 0.5781135559082031]]]])
bound = np.array([[[[0.00191, 0.00114]]]])
right = (abs(actual - expected) <= bound) | (actual == expected) | (np.isnan(actual) & np.isnan(expected))
np.set_printoptions(floatmode='unique')
print('expected:', expected)
print('actual:  ', actual)
raise SystemExit(0 if right.all() else 1)
