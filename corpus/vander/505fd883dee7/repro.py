# vander raises RuntimeError in backward
# Found by fuzzops on torch 2.13.0+cpu. Exits with 0 once the bug is gone.
import numpy as np
import torch

print('expected: gradients')
print('actual, when found: RuntimeError: one of the variables needed for gradient computation has been modified by an inplace operation: [torch.FloatTensor [2, 1]], which is output 0 of AsStrided, is at version 3; expected version 2 instead. Hint: enable anomaly detection to find the operation that failed to compute its gradi', flush=True)
x = torch.from_numpy(np.array([1.0, 1.0], 'float32')).requires_grad_()
result = torch.vander(x, None, False)
upstream = torch.from_numpy(np.array([[1.0, 1.0], [1.0, 1.0]], 'float32'))
gradients = torch.autograd.grad(result, [x], upstream, allow_unused=True)
print('actual:', [None if g is None else g.numpy(force=True) for g in gradients])
