# native_batch_norm_backward gives a wrong result (a strided view in running_mean, output_mask, running_mean, running_var)
# Found by fuzzops on torch 2.13.0+cpu. Exits with 0 once the bug is gone.
import numpy as np
import torch

grad_out = torch.from_numpy(np.array([[1.0, 1.0]], 'float32'))
x = torch.from_numpy(np.array([[1.0, 1.0]], 'float32'))
running_mean = torch.from_numpy(np.array([1.0, 7.0, 1.0], 'float32')).as_strided((2,), (2,), 0)
running_var = torch.from_numpy(np.array([1.0, 1.0], 'float32'))
result = [gradient for gradient, wanted in zip(torch.ops.aten.native_batch_norm_backward(grad_out, x, None, running_mean, running_var, None, None, False, 1e-05, (False, True, True)), (False, True, True), strict=True) if wanted]
actual = result[0].numpy(force=True)
expected = np.array([0.0, 0.0])
bound = np.array([2.16e-06, 2.16e-06])
right = (abs(actual - expected) <= bound) | (actual == expected) | (np.isnan(actual) & np.isnan(expected))
np.set_printoptions(floatmode='unique')
print('expected:', expected)
print('actual:  ', actual)
raise SystemExit(0 if right.all() else 1)
