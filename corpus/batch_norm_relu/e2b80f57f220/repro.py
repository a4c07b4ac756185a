# batch_norm_relu gives a wrong secondary result (a negative view, running_mean, running_var, training)
# Found by fuzzops on torch 2.13.0+cpu. Exits with 0 once the bug is gone.
import numpy as np
import torch
import torch.nn.functional as F

x = torch.from_numpy(np.array([[[1.0, 1.0]]], 'float32'))
running_mean = torch._neg_view(torch.from_numpy(np.array([-2.0], 'float32')))
running_var = torch.from_numpy(np.array([1.0], 'float32'))
result = (torch.relu(F.batch_norm(x, running_mean, running_var, None, None, True, 0.1, 1e-05)), running_mean, running_var)
actual = result[1].numpy(force=True)
expected = np.array([1.9])
bound = np.array([1.11e-06])
right = (abs(actual - expected) <= bound) | (actual == expected) | (np.isnan(actual) & np.isnan(expected))
np.set_printoptions(floatmode='unique')
print('expected:', expected)
print('actual:  ', actual)
raise SystemExit(0 if right.all() else 1)
