# masked_softmax dies of an invalid memory access (a negative view, an empty tensor)
# Found by fuzzops on torch 2.13.0+cpu. Exits with 0 once the bug is gone.
import signal
import numpy as np
import torch

signal.signal(signal.SIGABRT, signal.SIG_DFL)  # A handler may hang on a damaged heap.
print('expected: an empty float32 tensor of shape (0,)')
print('actual, when found: the process ends with SIGSEGV', flush=True)
x = torch._neg_view(torch.from_numpy(np.zeros((0,), 'float32')))
mask = torch.from_numpy(np.zeros((0,), 'bool'))
result = torch._masked_softmax(x, mask, None, None)
print('actual:', result.numpy(force=True))
