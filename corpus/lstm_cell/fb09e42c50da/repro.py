# lstm_cell dies of an invalid memory access (invalid call)
# Found by fuzzops on torch 2.13.0+cpu. Exits with 0 once the bug is gone.
import signal
import numpy as np
import torch

signal.signal(signal.SIGABRT, signal.SIG_DFL)  # A handler may hang on a damaged heap.
print('expected: an exception: a tensor has the wrong rank')
print('actual, when found: the process ends with SIGSEGV', flush=True)
x = torch.from_numpy(np.array([[1.0]], 'float32'))
hx = torch.from_numpy(np.array([[[1.0]]], 'float32'))
cx = torch.from_numpy(np.array([[1.0]], 'float32'))
w_ih = torch.from_numpy(np.array([[1.0], [1.0], [1.0], [1.0]], 'float32'))
w_hh = torch.from_numpy(np.array([[1.0], [1.0], [1.0], [1.0]], 'float32'))
try:
    result = torch.lstm_cell(x, [hx, cx], w_ih, w_hh, None, None)
    print('actual:', repr(result))
except Exception as error:
    print('actual:', repr(error))
