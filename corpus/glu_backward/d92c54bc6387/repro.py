# glu_backward gives a wrong result with out= (out= the second input)
# Found by fuzzops on torch 2.13.0+cpu. Exits with 0 once the bug is gone.
import numpy as np
import torch

grad_output = torch.from_numpy(np.array([1.0, 1.0], 'float32'))
x = torch.from_numpy(np.array([1.0, 1.0, 1.0, 1.0], 'float32'))
out = x
try:
    torch.ops.aten.glu_backward(grad_output, x, -1, grad_input=out)
except Exception as error:
    print('actual:', repr(error))
    raise SystemExit(0) from None
actual = x.numpy(force=True)
expected = np.array([0.7310585786300049, 0.7310585786300049, 0.19661193324148185, 0.19661193324148185])
bound = np.array([5.26e-07, 5.26e-07, 5.62e-07, 5.62e-07])
right = (abs(actual - expected) <= bound) | (actual == expected) | (np.isnan(actual) & np.isnan(expected))
np.set_printoptions(floatmode='unique')
print('expected:', expected)
print('actual:  ', actual)
raise SystemExit(0 if right.all() else 1)
