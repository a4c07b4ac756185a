# pixel_shuffle raises RuntimeError in backward (an empty tensor)
# Found by fuzzops on torch 2.13.0+cpu. Exits with 0 once the bug is gone.
import numpy as np
import torch
import torch.nn.functional as F

print('expected: gradients')
print('actual, when found: RuntimeError: Function PixelShuffleBackward0 returned an invalid gradient at index 0 - got [0, 2, 4] but expected shape compatible with [0, 1, 2]', flush=True)
x = torch.from_numpy(np.zeros((0, 1, 2), 'float32')).requires_grad_()
result = F.pixel_shuffle(x, 2)
upstream = torch.from_numpy(np.zeros((0, 2, 4), 'float32'))
gradients = torch.autograd.grad(result, [x], upstream, allow_unused=True)
print('actual:', [None if g is None else g.numpy(force=True) for g in gradients])
