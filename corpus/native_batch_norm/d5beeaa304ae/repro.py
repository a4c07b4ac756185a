# native_batch_norm gives a wrong gradient for x (a transposed view, training)
# Found by fuzzops on torch 2.13.0+cpu. Exits with 0 once the bug is gone.
import numpy as np
import torch

x = torch.from_numpy(np.array([1.0, 1.0, 1.0, 1.0], 'float32')).as_strided((1, 2, 2, 1), (1, 1, 2, 1), 0).requires_grad_()
result = torch.ops.aten.native_batch_norm(x, None, None, None, None, True, 0.1, 1e-05)[:3]
upstream = torch.from_numpy(np.array([[[[1.0], [2.0]], [[1.0], [2.0]]]], 'float32'))
gradients = torch.autograd.grad(result[0], [x], upstream, allow_unused=True)
actual = np.zeros((1, 2, 2, 1)) if gradients[0] is None else gradients[0].numpy(force=True)
expected = np.array([[[[-158.11388300841895], [158.11388300841895]], [[-158.11388300841895], [158.11388300841895]]]])
bound = np.array([[[[0.00136], [0.00163]], [[0.00136], [0.00163]]]])
right = (abs(actual - expected) <= bound) | (actual == expected) | (np.isnan(actual) & np.isnan(expected))
np.set_printoptions(floatmode='unique')
print('expected:', expected)
print('actual:  ', actual)
raise SystemExit(0 if right.all() else 1)
