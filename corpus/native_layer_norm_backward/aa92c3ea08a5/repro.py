# native_layer_norm_backward gives a wrong secondary result (8+ elements, bias, half precision, weight)
# Found by fuzzops on torch 2.13.0+cpu. Exits with 0 once the bug is gone.
import numpy as np
import torch

grad_out = torch.from_numpy(np.array([[[[0.1328]]], [[[0.1328]]], [[[2.162]]], [[[2.162]]], [[[2.162]]], [[[0.1328]]], [[[2.162]]], [[[0.1328]]], [[[0.1328]]], [[[2.162]]], [[[0.1328]]], [[[2.162]]], [[[0.1328]]], [[[2.162]]], [[[0.1328]]], [[[0.1328]]], [[[0.1328]]], [[[2.162]]], [[[2.162]]], [[[0.1328]]], [[[2.162]]], [[[2.162]]], [[[0.1328]]], [[[2.162]]], [[[0.1328]]], [[[0.1328]]], [[[0.1328]]], [[[0.1328]]], [[[0.1328]]], [[[0.1328]]], [[[0.1328]]]], 'float16'))
x = torch.from_numpy(np.full((31, 1, 1, 1), 1.0, 'float16'))
mean = torch.from_numpy(np.full((31, 1, 1, 1), 1.0, 'float32'))
rstd = torch.from_numpy(np.full((31, 1, 1, 1), 1.0, 'float32'))
weight = torch.from_numpy(np.array([[[1.0]]], 'float32'))
bias = torch.from_numpy(np.array([[[1.0]]], 'float32'))
result = [gradient for gradient, wanted in zip(torch.ops.aten.native_layer_norm_backward(grad_out, x, (1, 1, 1), mean, rstd, weight, bias, (True, True, True)), (True, True, True), strict=True) if wanted]
actual = result[2].numpy(force=True)
expected = np.array([[[28.46875]]])
bound = np.array([[[0.0559]]])
right = (abs(actual - expected) <= bound) | (actual == expected) | (np.isnan(actual) & np.isnan(expected))
np.set_printoptions(floatmode='unique')
print('expected:', expected)
print('actual:  ', actual)
raise SystemExit(0 if right.all() else 1)
