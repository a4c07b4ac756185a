# gelu_backward gives a wrong result (a strided view, rank 5+)
# Found by fuzzops on torch 2.13.0+cpu. Exits with 0 once the bug is gone.
import numpy as np
import torch

grad_output = torch.from_numpy(np.array([[[[[[1.0], [1.0]]]]]], 'float32'))
x = torch.from_numpy(np.array([1.0, 1.0], 'float32')).as_strided((1, 1, 1, 1, 2, 1), (2, 2, 0, 2, 1, 1), 0)
result = torch.ops.aten.gelu_backward(grad_output, x, approximate='none')
actual = result.numpy(force=True)
expected = np.array([[[[[[1.0833154705876862], [1.0833154705876862]]]]]])
bound = np.array([[[[[[1.65e-06], [1.65e-06]]]]]])
right = (abs(actual - expected) <= bound) | (actual == expected) | (np.isnan(actual) & np.isnan(expected))
np.set_printoptions(floatmode='unique')
print('expected:', expected)
print('actual:  ', actual)
raise SystemExit(0 if right.all() else 1)
