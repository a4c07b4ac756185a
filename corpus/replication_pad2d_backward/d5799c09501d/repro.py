# replication_pad2d_backward writes outside its view with out= (8+ elements, out= a strided view)
# Found by fuzzops on torch 2.13.0+cpu. Exits with 0 once the bug is gone.
import numpy as np
import torch

grad_output = torch.from_numpy(np.array([[[1.0, 1.0], [1.0, 1.0], [1.0, 1.0], [1.0, 1.0], [1.0, 1.0], [1.0, 1.0]]], 'float32'))
x = torch.from_numpy(np.array([[[1.0], [1.0], [1.0], [1.0]]], 'float32'))
storage = torch.from_numpy(np.array([7.0, 7.0, 7.0, 7.0, 7.0, 7.0, 7.0, 7.0], 'float32'))
out = storage.as_strided((1, 4, 1), (8, 2, 2), 1)
torch.ops.aten.replication_pad2d_backward(grad_output, x, (1, 0, 1, 1), grad_input=out)
actual = storage.numpy(force=True)[[0, 2, 4, 6]]
expected = np.array([7.0, 7.0, 7.0, 7.0])
right = (actual == expected) | (np.isnan(actual) & np.isnan(expected))
np.set_printoptions(floatmode='unique')
print('expected:', expected)
print('actual:  ', actual)
raise SystemExit(0 if right.all() else 1)
