# avg_pool2d_backward accepts an invalid shape
# Found by fuzzops on torch 2.13.0+cpu. Exits with 0 once the bug is gone.
import numpy as np
import torch

grad_output = torch.from_numpy(np.array([[[[1.0]]], [[[1.0]]]], 'float32'))
x = torch.from_numpy(np.array([[[[1.0]]], [[[1.0]]], [[[1.0]]]], 'float32'))
print('expected: an exception: the upstream gradient has the wrong size')
try:
    result = torch.ops.aten.avg_pool2d_backward(grad_output, x, (1, 1), (), (0, 0), False, True, None)
    print('actual:', repr(result))
except Exception as error:
    print('actual:', repr(error))
else:
    raise SystemExit(1)
