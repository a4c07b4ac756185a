# max_pool2d_with_indices_backward gives a wrong result with out= (out= the first input)
# Found by fuzzops on torch 2.13.0+cpu. Exits with 0 once the bug is gone.
import numpy as np
import torch

grad_output = torch.from_numpy(np.array([[[1.0]]], 'float32'))
x = torch.from_numpy(np.array([[[1.0]]], 'float32'))
indices = torch.from_numpy(np.array([[[0]]], 'int64'))
out = grad_output
try:
    torch.ops.aten.max_pool2d_with_indices_backward(grad_output, x, (3,), (1,), (1,), (1,), True, indices, grad_input=out)
except Exception as error:
    print('actual:', repr(error))
    raise SystemExit(0) from None
actual = grad_output.numpy(force=True)
expected = np.array([[[1.0]]])
right = (actual == expected) | (np.isnan(actual) & np.isnan(expected))
np.set_printoptions(floatmode='unique')
print('expected:', expected)
print('actual:  ', actual)
raise SystemExit(0 if right.all() else 1)
