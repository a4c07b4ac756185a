# softmax_backward_data gives a wrong result with out= (out= a transposed view)
# Found by fuzzops on torch 2.13.0+cpu. Exits with 0 once the bug is gone.
import numpy as np
import torch

grad_output = torch.from_numpy(np.array([[1.0, 1.0], [1.0, 1.0]], 'float32'))
output = torch.from_numpy(np.array([[1.0, 1.0], [1.0, 2.0]], 'float32'))
storage = torch.from_numpy(np.array([7.0, 7.0, 7.0, 7.0], 'float32'))
out = storage.as_strided((2, 2), (1, 2), 0)
torch.ops.aten._softmax_backward_data(grad_output, output, 0, grad_output.dtype, grad_input=out)
actual = out.numpy(force=True)
expected = np.array([[-1.0, -2.0], [-1.0, -4.0]])
bound = np.array([[1.44e-06, 2.16e-06], [1.44e-06, 4.31e-06]])
right = (abs(actual - expected) <= bound) | (actual == expected) | (np.isnan(actual) & np.isnan(expected))
np.set_printoptions(floatmode='unique')
print('expected:', expected)
print('actual:  ', actual)
raise SystemExit(0 if right.all() else 1)
