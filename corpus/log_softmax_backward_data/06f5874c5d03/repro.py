# log_softmax_backward_data gives a wrong result with out= (out= a transposed view)
# Found by fuzzops on torch 2.13.0+cpu. Exits with 0 once the bug is gone.
import numpy as np
import torch

grad_output = torch.from_numpy(np.array([[1.0, 1.0], [1.0, 1.0]], 'float32'))
output = torch.from_numpy(np.array([[1.0, 1.0], [2.0, 1.0]], 'float32'))
storage = torch.from_numpy(np.array([7.0, 7.0, 7.0, 7.0], 'float32'))
out = storage.as_strided((2, 2), (1, 2), 0)
torch.ops.aten._log_softmax_backward_data(grad_output, output, 0, grad_output.dtype, out=out)
actual = out.numpy(force=True)
expected = np.array([[-4.43656365691809, -4.43656365691809], [-13.7781121978613, -4.43656365691809]])
bound = np.array([[4.44e-06, 4.44e-06], [1.4e-05, 4.44e-06]])
right = (abs(actual - expected) <= bound) | (actual == expected) | (np.isnan(actual) & np.isnan(expected))
np.set_printoptions(floatmode='unique')
print('expected:', expected)
print('actual:  ', actual)
raise SystemExit(0 if right.all() else 1)
