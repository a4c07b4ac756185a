# stft gives a wrong gradient for x (an expanded view, center)
# Found by fuzzops on torch 2.13.0+cpu. Exits with 0 once the bug is gone.
import numpy as np
import torch

x = torch.from_numpy(np.array([1.0], 'float32')).as_strided((4,), (0,), 0).requires_grad_()
result = torch.stft(x, 4, None, None, None, False, 'reflect', False, None, True)
upstream = torch.from_numpy(np.array([[1 + 1j], [1 + 1j], [1 + 1j]], 'complex64'))
gradients = torch.autograd.grad(result, [x], upstream, allow_unused=True)
actual = np.zeros((4,)) if gradients[0] is None else gradients[0].numpy(force=True)
expected = np.array([3.0, -1.0, 1.0, 1.0])
bound = np.array([5.64e-06, 5.4e-06, 5.4e-06, 5.4e-06])
right = (abs(actual - expected) <= bound) | (actual == expected) | (np.isnan(actual) & np.isnan(expected))
np.set_printoptions(floatmode='unique')
print('expected:', expected)
print('actual:  ', actual)
raise SystemExit(0 if right.all() else 1)
