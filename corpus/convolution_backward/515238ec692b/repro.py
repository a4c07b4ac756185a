# convolution_backward accepts an invalid count (groups)
# Found by fuzzops on torch 2.13.0+cpu. Exits with 0 once the bug is gone.
import numpy as np
import torch

grad_output = torch.from_numpy(np.array([[[1.0], [1.0]]], 'float32'))
x = torch.from_numpy(np.array([[[1.0, 1.0], [1.0, 1.0]]], 'float32'))
weight = torch.from_numpy(np.array([[[1.0]], [[1.0]]], 'float32'))
print('expected: an exception: a kernel, stride or dilation is not positive')
try:
    result = [gradient for gradient, wanted in zip(torch.ops.aten.convolution_backward(grad_output, x, weight, (2,), (2,), (1,), (0,), True, (0,), 2, (True, True, True)), (True, True, True), strict=True) if wanted]
    print('actual:', repr(result[0]))
except Exception as error:
    print('actual:', repr(error))
else:
    raise SystemExit(1)
