# block_diag gives a wrong gradient for tensors_1 (2+ tensors, an empty tensor)
# Found by fuzzops on torch 2.13.0+cpu. Exits with 0 once the bug is gone.
import numpy as np
import torch

tensors_0 = torch.from_numpy(np.zeros((0,), 'float32'))
tensors_1 = torch.from_numpy(np.array([1.0], 'float32')).requires_grad_()
result = torch.block_diag(tensors_0, tensors_1)
upstream = torch.from_numpy(np.array([[1.0], [2.0]], 'float32'))
gradients = torch.autograd.grad(result, [tensors_1], upstream, allow_unused=True)
actual = np.zeros((1,)) if gradients[0] is None else gradients[0].numpy(force=True)
expected = np.array([2.0])
right = (actual == expected) | (np.isnan(actual) & np.isnan(expected))
np.set_printoptions(floatmode='unique')
print('expected:', expected)
print('actual:  ', actual)
raise SystemExit(0 if right.all() else 1)
