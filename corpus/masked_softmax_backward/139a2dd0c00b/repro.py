# masked_softmax_backward accepts an invalid shape
# Found by fuzzops on torch 2.13.0+cpu. Exits with 0 once the bug is gone.
import numpy as np
import torch

grad_output = torch.from_numpy(np.array([1.0, 1.0, 1.0], 'float32'))
output = torch.from_numpy(np.array([1.0, 1.0], 'float32'))
mask = torch.from_numpy(np.array([True, True, True], 'bool'))
print('expected: an exception: the output has the wrong size')
try:
    result = torch.ops.aten._masked_softmax_backward(grad_output, output, mask, None)
    print('actual:', repr(result))
except Exception as error:
    print('actual:', repr(error))
else:
    raise SystemExit(1)
