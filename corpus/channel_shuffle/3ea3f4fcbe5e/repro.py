# channel_shuffle raises RuntimeError in backward (an empty tensor)
# Found by fuzzops on torch 2.13.0+cpu. Exits with 0 once the bug is gone.
import numpy as np
import torch
import torch.nn.functional as F

print('expected: gradients')
print('actual, when found: RuntimeError: Number of groups to divide channels in must be positive. Value of groups:0', flush=True)
x = torch.from_numpy(np.zeros((1, 0, 1), 'float32')).requires_grad_()
result = F.channel_shuffle(x, 1)
upstream = torch.from_numpy(np.zeros((1, 0, 1), 'float32'))
gradients = torch.autograd.grad(result, [x], upstream, allow_unused=True)
print('actual:', [None if g is None else g.numpy(force=True) for g in gradients])
