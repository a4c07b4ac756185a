# log_softmax_backward_data accepts an invalid shape
# Found by fuzzops on torch 2.13.0+cpu. Exits with 0 once the bug is gone.
import numpy as np
import torch

grad_output = torch.from_numpy(np.array([1.0, 1.0, 1.0], 'float32'))
output = torch.from_numpy(np.array([1.0, 1.0], 'float32'))
print('expected: an exception: the output has the wrong size')
try:
    result = torch.ops.aten._log_softmax_backward_data(grad_output, output, 0, grad_output.dtype)
    print('actual:', repr(result))
except Exception as error:
    print('actual:', repr(error))
else:
    raise SystemExit(1)
