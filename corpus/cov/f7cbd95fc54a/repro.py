# cov raises RuntimeError (fweights)
# Found by fuzzops on torch 2.13.0+cpu. Exits with 0 once the bug is gone.
import numpy as np
import torch

print('expected: 0.0')
print('actual, when found: RuntimeError: a leaf Variable that requires grad is being used in an in-place operation.', flush=True)
x = torch.from_numpy(np.array([[1.0]], 'float32')).requires_grad_()
fweights = torch.from_numpy(np.array([2], 'int64'))
result = torch.cov(x, correction=1, fweights=fweights, aweights=None)
print('actual:', result.numpy(force=True))
