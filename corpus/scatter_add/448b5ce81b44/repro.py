# scatter_add gives a wrong gradient for src (a strided view in index, an expanded view, int32 indices)
# Found by fuzzops on torch 2.13.0+cpu. Exits with 0 once the bug is gone.
import numpy as np
import torch

x = torch.from_numpy(np.array([[1.0, 1.0], [1.0, 1.0]], 'float32'))
index = torch.from_numpy(np.array([1, 0], 'int32')).as_strided((2, 2), (1, 0), 0)
src = torch.from_numpy(np.array([[1.0, 1.0], [1.0, 1.0]], 'float32')).requires_grad_()
result = torch.scatter_add(x, 0, index, src)
upstream = torch.from_numpy(np.array([[3.0, 5.0], [7.0, 3.0]], 'float32'))
gradients = torch.autograd.grad(result, [src], upstream, allow_unused=True)
actual = np.zeros((2, 2)) if gradients[0] is None else gradients[0].numpy(force=True)
expected = np.array([[7.0, 3.0], [3.0, 5.0]])
right = (actual == expected) | (np.isnan(actual) & np.isnan(expected))
np.set_printoptions(floatmode='unique')
print('expected:', expected)
print('actual:  ', actual)
raise SystemExit(0 if right.all() else 1)
