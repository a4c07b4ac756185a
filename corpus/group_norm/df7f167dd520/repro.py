# group_norm gives a wrong result with channels last (large values)
# Found by fuzzops on torch 2.13.0+cpu. Exits with 0 once the bug is gone.
import numpy as np
import torch
import torch.nn.functional as F

x = torch.from_numpy(np.array([[[[94770000.0], [94770000.0]], [[95000000.0], [94770000.0]]]], 'float32'))
result = F.group_norm(x.movedim(1, -1).contiguous().movedim(-1, 1), 1, None, None, 1e-05)
actual = result.numpy(force=True)
expected = np.array([[[[-0.5773502691896255], [-0.5773502691896255]], [[1.7320508075688765], [-0.5773502691896255]]]])
bound = np.array([[[[0.00154], [0.00154]], [[0.00257], [0.00154]]]])
right = (abs(actual - expected) <= bound) | (actual == expected) | (np.isnan(actual) & np.isnan(expected))
np.set_printoptions(floatmode='unique')
print('expected:', expected)
print('actual:  ', actual)
raise SystemExit(0 if right.all() else 1)
