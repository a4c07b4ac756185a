# softmax_backward_data writes outside its view with out= (out= a strided view)
# Found by fuzzops on torch 2.13.0+cpu. Exits with 0 once the bug is gone.
import numpy as np
import torch

grad_output = torch.from_numpy(np.array([1.0, 1.0], 'float32'))
output = torch.from_numpy(np.array([1.0, 1.0], 'float32'))
storage = torch.from_numpy(np.array([7.0, 7.0, 7.0, 7.0], 'float32'))
out = storage.as_strided((2,), (2,), 1)
torch.ops.aten._softmax_backward_data(grad_output, output, 0, grad_output.dtype, grad_input=out)
actual = storage.numpy(force=True)[[0, 2]]
expected = np.array([7.0, 7.0])
right = (actual == expected) | (np.isnan(actual) & np.isnan(expected))
np.set_printoptions(floatmode='unique')
print('expected:', expected)
print('actual:  ', actual)
raise SystemExit(0 if right.all() else 1)
