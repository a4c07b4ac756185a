# nll_loss raises RuntimeError in backward (a transposed view)
# Found by fuzzops on torch 2.13.0+cpu. Exits with 0 once the bug is gone.
import numpy as np
import torch
import torch.nn.functional as F

print('expected: gradients')
print('actual, when found: RuntimeError: grad_input must be contiguous', flush=True)
x = torch.from_numpy(np.array([1.0, 1.0, 1.0, 1.0], 'float32')).as_strided((1, 2, 1, 2), (4, 1, 4, 2), 0).requires_grad_()
target = torch.from_numpy(np.array([[[0, 0]]], 'int64'))
result = F.nll_loss(x, target, None, ignore_index=-100, reduction='none')
upstream = torch.from_numpy(np.array([[[1.0, 1.0]]], 'float32'))
gradients = torch.autograd.grad(result, [x], upstream, allow_unused=True)
print('actual:', [None if g is None else g.numpy(force=True) for g in gradients])
