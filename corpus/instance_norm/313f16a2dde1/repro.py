# instance_norm gives a wrong gradient for x (a channels-last upstream gradient)
# Found by fuzzops on torch 2.13.0+cpu. Exits with 0 once the bug is gone.
import numpy as np
import torch
import torch.nn.functional as F

x = torch.from_numpy(np.array([[[[1.0, 1.0]], [[1.0, 1.0]]]], 'float32')).requires_grad_()
result = F.instance_norm(x, None, None, None, None, True, 0.1, 1e-05)
upstream = torch.from_numpy(np.array([1.0, 1.0, 2.0, 2.0], 'float32')).as_strided((1, 2, 1, 2), (4, 1, 4, 2), 0)
gradients = torch.autograd.grad(result, [x], upstream, allow_unused=True)
actual = np.zeros((1, 2, 1, 2)) if gradients[0] is None else gradients[0].numpy(force=True)
expected = np.array([[[[-158.11388300841895, 158.11388300841895]], [[-158.11388300841895, 158.11388300841895]]]])
bound = np.array([[[[0.00136, 0.00163]], [[0.00136, 0.00163]]]])
right = (abs(actual - expected) <= bound) | (actual == expected) | (np.isnan(actual) & np.isnan(expected))
np.set_printoptions(floatmode='unique')
print('expected:', expected)
print('actual:  ', actual)
raise SystemExit(0 if right.all() else 1)
