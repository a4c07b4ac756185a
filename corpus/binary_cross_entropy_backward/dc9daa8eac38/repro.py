# binary_cross_entropy_backward accepts an invalid shape
# Found by fuzzops on torch 2.13.0+cpu. Exits with 0 once the bug is gone.
import numpy as np
import torch

grad_output = torch.from_numpy(np.array([1.0], 'float32'))
x = torch.from_numpy(np.array([[1.0], [1.0], [1.0]], 'float32'))
target = torch.from_numpy(np.array([[1.0, 1.0, 1.0], [1.0, 1.0, 1.0]], 'float32'))
print('expected: an exception: the shapes do not broadcast')
try:
    result = torch.ops.aten.binary_cross_entropy_backward(grad_output, x, target, None, 1)
    print('actual:', repr(result))
except Exception as error:
    print('actual:', repr(error))
else:
    raise SystemExit(1)
