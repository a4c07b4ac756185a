# pdist dies of an invalid memory access in backward (an empty tensor)
# Found by fuzzops on torch 2.13.0+cpu. Exits with 0 once the bug is gone.
import signal
import numpy as np
import torch
import torch.nn.functional as F

signal.signal(signal.SIGABRT, signal.SIG_DFL)  # A handler may hang on a damaged heap.
print('expected: gradients')
print('actual, when found: the process ends with SIGSEGV', flush=True)
x = torch.from_numpy(np.zeros((0, 1), 'float32')).requires_grad_()
result = F.pdist(x, 2.0)
upstream = torch.from_numpy(np.zeros((0,), 'float32'))
gradients = torch.autograd.grad(result, [x], upstream, allow_unused=True)
print('actual:', [None if g is None else g.numpy(force=True) for g in gradients])
