# conv_transpose2d dies of an invalid memory access in backward (8+ elements, a channels-last tensor, output_padding, stride)
# Found by fuzzops on torch 2.13.0+cpu. Exits with 0 once the bug is gone.
import signal
import numpy as np
import torch
import torch.nn.functional as F

signal.signal(signal.SIGABRT, signal.SIG_DFL)  # A handler may hang on a damaged heap.
print('expected: gradients')
print('actual, when found: the process ends with SIGSEGV', flush=True)
x = torch.from_numpy(np.full((48,), 1.0, 'float32')).as_strided((2, 2, 6, 2), (24, 1, 4, 2), 0)
weight = torch.from_numpy(np.array([[[[1.0]]], [[[1.0]]]], 'float32')).requires_grad_()
result = F.conv_transpose2d(x, weight, None, (1, 2), (0, 0), (0, 1), 1, (1, 1))
upstream = torch.from_numpy(np.full((2, 1, 6, 4), 1.0, 'float32'))
gradients = torch.autograd.grad(result, [weight], upstream, allow_unused=True)
print('actual:', [None if g is None else g.numpy(force=True) for g in gradients])
