# masked_softmax raises RuntimeError in backward (mask_type)
# Found by fuzzops on torch 2.13.0+cpu. Exits with 0 once the bug is gone.
import numpy as np
import torch

print('expected: gradients')
print('actual, when found: RuntimeError: Mask shape should match grad shape', flush=True)
x = torch.from_numpy(np.array([[[[1.0]]]], 'float32')).requires_grad_()
mask = torch.from_numpy(np.array([[True]], 'bool'))
result = torch._masked_softmax(x, mask, None, 0)
upstream = torch.from_numpy(np.array([[[[1.0]]]], 'float32'))
gradients = torch.autograd.grad(result, [x], upstream, allow_unused=True)
print('actual:', [None if g is None else g.numpy(force=True) for g in gradients])
