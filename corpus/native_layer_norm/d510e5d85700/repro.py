# native_layer_norm raises RuntimeError in backward (bias, half precision)
# Found by fuzzops on torch 2.13.0+cpu. Exits with 0 once the bug is gone.
import numpy as np
import torch

print('expected: gradients')
print('actual, when found: RuntimeError: expected scalar type Half but found Float', flush=True)
x = torch.from_numpy(np.array([1.0], 'float16')).requires_grad_()
bias = torch.from_numpy(np.array([1.0], 'float32'))
result = torch.ops.aten.native_layer_norm(x, (1,), None, bias, 1e-05)
upstream = torch.from_numpy(np.array([1.0], 'float16'))
gradients = torch.autograd.grad(result[0], [x], upstream, allow_unused=True)
print('actual:', [None if g is None else g.numpy(force=True) for g in gradients])
