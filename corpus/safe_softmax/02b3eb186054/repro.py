# safe_softmax raises RuntimeError in backward (dtype, half precision)
# Found by fuzzops on torch 2.13.0+cpu. Exits with 0 once the bug is gone.
import numpy as np
import torch

print('expected: gradients')
print('actual, when found: RuntimeError: expected scalar type Float but found Half', flush=True)
x = torch.from_numpy(np.array([1.0], 'float16')).requires_grad_()
result = torch.ops.aten._safe_softmax(x, 0, torch.float32)
upstream = torch.from_numpy(np.array([1.0], 'float32'))
gradients = torch.autograd.grad(result, [x], upstream, allow_unused=True)
print('actual:', [None if g is None else g.numpy(force=True) for g in gradients])
