# unfold_backward accepts an invalid count
# Found by fuzzops on torch 2.13.0+cpu. Exits with 0 once the bug is gone.
import numpy as np
import torch

grad_in = torch.from_numpy(np.array([1.0], 'float32'))
print('expected: an exception: the window must fit, and must move')
try:
    result = torch.ops.aten.unfold_backward(grad_in, (0,), 0, 2, 1)
    print('actual:', repr(result))
except Exception as error:
    print('actual:', repr(error))
else:
    raise SystemExit(1)
