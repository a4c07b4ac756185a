# native_layer_norm_backward accepts an invalid shape (output_mask, weight)
# Found by fuzzops on torch 2.13.0+cpu. Exits with 0 once the bug is gone.
import numpy as np
import torch

grad_out = torch.from_numpy(np.array([[1.0], [1.0]], 'float32'))
x = torch.from_numpy(np.array([[1.0], [1.0], [1.0]], 'float32'))
mean = torch.from_numpy(np.array([1.0], 'float32'))
rstd = torch.from_numpy(np.array([1.0], 'float32'))
weight = torch.from_numpy(np.array([1.0], 'float32'))
print('expected: an exception: grad_out has the wrong size')
try:
    result = [gradient for gradient, wanted in zip(torch.ops.aten.native_layer_norm_backward(grad_out, x, (1,), mean, rstd, weight, None, (True, True, False)), (True, True, False), strict=True) if wanted]
    print('actual:', repr(result[0]))
except Exception as error:
    print('actual:', repr(error))
else:
    raise SystemExit(1)
