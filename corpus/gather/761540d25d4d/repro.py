# gather raises RuntimeError in backward (8+ elements, an expanded view, int32 indices)
# Found by fuzzops on torch 2.13.0+cpu. Exits with 0 once the bug is gone.
import numpy as np
import torch

x = torch.from_numpy(np.full((1, 16), 1.0, 'float32')).requires_grad_()
index = torch.from_numpy(np.array([0], 'int32')).as_strided((1, 16), (1, 0), 0)
print('expected: gradients')
print('actual, when found: RuntimeError: expected scalar type Long but found Int', flush=True)
result = torch.gather(x, 0, index)
upstream = torch.from_numpy(np.full((1, 16), 1.0, 'float32'))
gradients = torch.autograd.grad(result, [x], upstream, allow_unused=True)
print('actual:', [None if g is None else g.numpy(force=True) for g in gradients])
