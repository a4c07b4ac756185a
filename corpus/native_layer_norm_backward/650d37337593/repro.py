# native_layer_norm_backward gives a wrong result (a strided view, output_mask, weight)
# Found by fuzzops on torch 2.13.0+cpu. Exits with 0 once the bug is gone.
import numpy as np
import torch

grad_out = torch.from_numpy(np.array([[1.0], [1.0]], 'float32'))
x = torch.from_numpy(np.array([[1.0], [1.0]], 'float32'))
mean = torch.from_numpy(np.array([[1.0], [2.0]], 'float32'))
rstd = torch.from_numpy(np.array([1.0, 7.0, 1.0], 'float32')).as_strided((2, 1), (2, 2), 0)
weight = torch.from_numpy(np.array([1.0], 'float32'))
result = [gradient for gradient, wanted in zip(torch.ops.aten.native_layer_norm_backward(grad_out, x, (1,), mean, rstd, weight, None, (True, True, False)), (True, True, False), strict=True) if wanted]
actual = result[0].numpy(force=True)
expected = np.array([[0.0], [-1.0]])
bound = np.array([[3.47e-06], [1.01e-05]])
right = (abs(actual - expected) <= bound) | (actual == expected) | (np.isnan(actual) & np.isnan(expected))
np.set_printoptions(floatmode='unique')
print('expected:', expected)
print('actual:  ', actual)
raise SystemExit(0 if right.all() else 1)
