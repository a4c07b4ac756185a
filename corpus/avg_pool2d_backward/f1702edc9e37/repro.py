# avg_pool2d_backward gives a wrong result with out= (out= the first input)
# Found by fuzzops on torch 2.13.0+cpu. Exits with 0 once the bug is gone.
import numpy as np
import torch

grad_output = torch.from_numpy(np.array([[[1.0]]], 'float32'))
x = torch.from_numpy(np.array([[[1.0]]], 'float32'))
out = grad_output
try:
    torch.ops.aten.avg_pool2d_backward(grad_output, x, (1, 1), (), (0, 0), False, True, None, grad_input=out)
except Exception as error:
    print('actual:', repr(error))
    raise SystemExit(0) from None
actual = grad_output.numpy(force=True)
expected = np.array([[[1.0]]])
bound = np.array([[[7.19e-07]]])
right = (abs(actual - expected) <= bound) | (actual == expected) | (np.isnan(actual) & np.isnan(expected))
np.set_printoptions(floatmode='unique')
print('expected:', expected)
print('actual:  ', actual)
raise SystemExit(0 if right.all() else 1)
