# segment_reduce dies of an invalid memory access in backward (a strided view, axis)
# Found by fuzzops on torch 2.13.0+cpu. Exits with 0 once the bug is gone.
import signal
import numpy as np
import torch

signal.signal(signal.SIGABRT, signal.SIG_DFL)  # A handler may hang on a damaged heap.
print('expected: gradients')
print('actual, when found: the process ends with SIGABRT', flush=True)
x = torch.from_numpy(np.array([1.0, 1.0, 1.0], 'float32')).as_strided((3, 1), (1, 3), 0).requires_grad_()
result = torch.segment_reduce(x, 'sum', lengths=torch.tensor((1,), device='cpu').repeat(3, 1), axis=1, initial=None)
upstream = torch.from_numpy(np.array([[1.0], [1.0], [1.0]], 'float32'))
gradients = torch.autograd.grad(result, [x], upstream, allow_unused=True)
print('actual:', [None if g is None else g.numpy(force=True) for g in gradients])
