# conv2d gives a wrong result without oneDNN (8+ elements, bias, infinity)
# Found by fuzzops on torch 2.13.0+cpu. Exits with 0 once the bug is gone.
import numpy as np
import torch
import torch.nn.functional as F

x = torch.from_numpy(np.full((16, 1, 1, 1), 1.0, 'float32'))
weight = torch.from_numpy(np.array([[[[1.0]]]], 'float32'))
bias = torch.from_numpy(np.array([np.inf], 'float32'))
result = torch.backends.mkldnn.flags(False, None, None, None)(lambda: F.conv2d(x, weight, bias, (1, 1), (0, 0), (1, 1), 1))()
actual = result.numpy(force=True)
expected = np.array([[[[np.inf]]], [[[np.inf]]], [[[np.inf]]], [[[np.inf]]], [[[np.inf]]], [[[np.inf]]], [[[np.inf]]], [[[np.inf]]], [[[np.inf]]], [[[np.inf]]], [[[np.inf]]], [[[np.inf]]], [[[np.inf]]], [[[np.inf]]], [[[np.inf]]], [[[np.inf]]]])
right = (actual == expected) | (np.isnan(actual) & np.isnan(expected))
np.set_printoptions(floatmode='unique')
print('expected:', expected)
print('actual:  ', actual)
raise SystemExit(0 if right.all() else 1)
