# tril dies of an invalid memory access (8+ elements, a negative view, a transposed view, out= the first input, rank 5+)
# Found by fuzzops on torch 2.13.0+cpu. Exits with 0 once the bug is gone.
import signal
import numpy as np
import torch

signal.signal(signal.SIGABRT, signal.SIG_DFL)  # A handler may hang on a damaged heap.
print('expected: [1.0, 1.0, 1.0, 1.0, 1.0, 1.0, 1.0, 1.0]')
print('actual, when found: the process ends with SIGABRT', flush=True)
storage = torch.from_numpy(np.array([-1.0, -1.0, -1.0, -1.0, -1.0, -1.0, -1.0, -1.0], 'float32'))
x = torch._neg_view(storage.as_strided((1, 2, 2, 2, 1), (1, 1, 2, 4, 8), 0))
out = x
torch.tril(x, 0, out=out)
print('actual:', x.numpy(force=True))
