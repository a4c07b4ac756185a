# roll raises RuntimeError in backward (huge shifts)
# Found by fuzzops on torch 2.13.0+cpu. Exits with 0 once the bug is gone.
import numpy as np
import torch

print('expected: gradients')
print('actual, when found: RuntimeError: /__w/pytorch/pytorch/build/aten/src/ATen/RegisterCPU_3.cpp:4890: SymIntArrayRef expected to contain only concrete integers', flush=True)
x = torch.from_numpy(np.array([1.0], 'float32')).requires_grad_()
result = torch.roll(x, (9223372036854775807,))
upstream = torch.from_numpy(np.array([1.0], 'float32'))
gradients = torch.autograd.grad(result, [x], upstream, allow_unused=True)
print('actual:', [None if g is None else g.numpy(force=True) for g in gradients])
