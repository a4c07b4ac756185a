# embedding_bag dies of an invalid memory access (include_last_offset, invalid call, mode=max, offsets)
# Found by fuzzops on torch 2.13.0+cpu. Exits with 0 once the bug is gone.
import signal
import numpy as np
import torch
import torch.nn.functional as F

signal.signal(signal.SIGABRT, signal.SIG_DFL)  # A handler may hang on a damaged heap.
print('expected: an exception: the bags must cover x')
print('actual, when found: the process ends with SIGSEGV', flush=True)
x = torch.from_numpy(np.array([0], 'int64'))
weight = torch.from_numpy(np.array([[1.0]], 'float32'))
offsets = torch.from_numpy(np.array([0], 'int64'))
try:
    result = F.embedding_bag(x, weight, offsets, None, 2.0, False, 'max', False, None, True, None)
    print('actual:', repr(result))
except Exception as error:
    print('actual:', repr(error))
