# conv_transpose3d gives a wrong result (8+ elements, a transposed view, groups, rank 5+)
# Found by fuzzops on torch 2.13.0+cpu. Exits with 0 once the bug is gone.
import numpy as np
import torch
import torch.nn.functional as F

x = torch.from_numpy(np.array([1.0, 1.0, 1.0, 1.0, 1.0, 1.0, 1.0, 1.0, 1.0], 'float32')).as_strided((9, 1, 1, 1), (1, 9, 9, 9), 0)
weight = np.full((36,), 1.0, 'float32')
weight.flat[[33]] = [2.0]
weight = torch.from_numpy(weight).as_strided((9, 2, 1, 1, 2), (4, 1, 1, 2, 2), 0)
result = F.conv_transpose3d(x, weight, None, (1, 1, 1), (0, 0, 0), (0, 0, 0), 3, (1, 1, 1))
actual = result.numpy(force=True)
expected = np.array([[[[3.0, 3.0]]], [[[3.0, 3.0]]], [[[3.0, 3.0]]], [[[3.0, 3.0]]], [[[3.0, 3.0]]], [[[4.0, 3.0]]]])
bound = np.array([[[[7.55e-06, 7.55e-06]]], [[[7.55e-06, 7.55e-06]]], [[[7.55e-06, 7.55e-06]]], [[[7.55e-06, 7.55e-06]]], [[[7.55e-06, 7.55e-06]]], [[[8.63e-06, 8.03e-06]]]])
right = (abs(actual - expected) <= bound) | (actual == expected) | (np.isnan(actual) & np.isnan(expected))
np.set_printoptions(floatmode='unique')
print('expected:', expected)
print('actual:  ', actual)
raise SystemExit(0 if right.all() else 1)
