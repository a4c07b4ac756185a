# adaptive_avg_pool3d gives a wrong result (8+ elements, half precision)
# Found by fuzzops on torch 2.13.0+cpu. Exits with 0 once the bug is gone.
import numpy as np
import torch
import torch.nn.functional as F

x = np.full((1, 2, 19, 6), 1.0, 'float16')
x.flat[[178, 179, 180, 181, 182, 183, 184, 185, 186, 187, 188, 189, 190, 191, 192, 193, 194, 195, 196, 197, 198, 199, 200, 201, 202, 203, 204, 205, 206, 207, 208, 209, 210, 211, 212, 213, 214, 215, 216, 217, 218, 219, 220, 221, 222, 223, 224, 225, 226, 227]] = [0.28, 0.21, 0.21, 0.21, 0.28, 0.28, 0.28, 0.28, 0.21, 0.21, 0.21, 0.21, 0.28, 0.28, 0.28, 0.21, 0.21, 0.21, 0.28, 0.21, 0.21, 0.21, 0.21, 0.28, 0.28, 0.21, 0.21, 0.21, 0.28, 0.28, 0.28, 0.21, 0.21, 0.28, 0.21, 0.21, 0.21, 0.21, 0.21, 0.28, 0.21, 0.28, 0.28, 0.28, 0.28, 0.28, 0.28, 0.28, 0.28, 0.28]
x = torch.from_numpy(x)
result = F.adaptive_avg_pool3d(x, (1, 2, 1))
actual = result.numpy(force=True)
expected = np.array([[[[1.0], [0.6854146321614584]]]])
bound = np.array([[[[0.0021], [0.0014]]]])
right = (abs(actual - expected) <= bound) | (actual == expected) | (np.isnan(actual) & np.isnan(expected))
np.set_printoptions(floatmode='unique')
print('expected:', expected)
print('actual:  ', actual)
raise SystemExit(0 if right.all() else 1)
