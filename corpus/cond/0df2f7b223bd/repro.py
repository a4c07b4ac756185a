# cond raises RuntimeError in backward (p=fro)
# Found by fuzzops on torch 2.13.0+cpu. Exits with 0 once the bug is gone.
import numpy as np
import torch

print('expected: gradients')
print('actual, when found: RuntimeError: one of the variables needed for gradient computation has been modified by an inplace operation: [torch.FloatTensor [1, 1]], which is output 0 of LinalgInvEx, is at version 1; expected version 0 instead. Hint: enable anomaly detection to find the operation that failed to compute its gra', flush=True)
x = torch.from_numpy(np.array([[1.0]], 'float32')).requires_grad_()
result = torch.linalg.cond(x, 'fro')
upstream = torch.from_numpy(np.array(1.0, 'float32'))
gradients = torch.autograd.grad(result, [x], upstream, allow_unused=True)
print('actual:', [None if g is None else g.numpy(force=True) for g in gradients])
