# lstsq dies of an invalid memory access (an empty tensor, with gelss)
# Found by fuzzops on torch 2.13.0+cpu. Exits with 0 once the bug is gone.
import signal
import numpy as np
import torch

signal.signal(signal.SIGABRT, signal.SIG_DFL)  # A handler may hang on a damaged heap.
print('expected: an empty float32 tensor of shape (1, 0)')
print('actual, when found: the process ends with SIGSEGV', flush=True)
x = torch.from_numpy(np.array([[1.0]], 'float32'))
other = torch.from_numpy(np.zeros((1, 0), 'float32'))
result = torch.linalg.lstsq(x, other, driver='gelss').solution
print('actual:', result.numpy(force=True))
