# convolution_backward accepts an invalid shape (8+ elements, groups, half precision)
# Found by fuzzops on torch 2.13.0+cpu. Exits with 0 once the bug is gone.
import numpy as np
import torch

grad_output = torch.from_numpy(np.array([[[1.0], [1.0], [1.0], [1.0]]], 'float16'))
x = torch.from_numpy(np.array([[[1.0], [1.0], [1.0]]], 'float16'))
weight = torch.from_numpy(np.full((3, 1, 9), 1.0, 'float16'))
print('expected: an exception: the upstream gradient has the wrong size')
try:
    result = [gradient for gradient, wanted in zip(torch.ops.aten.convolution_backward(grad_output, x, weight, (4,), (1,), (4,), (1,), False, (0,), 3, (True, True, True)), (True, True, True), strict=True) if wanted]
    print('actual:', repr(result[0]))
except Exception as error:
    print('actual:', repr(error))
else:
    raise SystemExit(1)
