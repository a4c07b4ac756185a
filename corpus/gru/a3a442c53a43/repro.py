# gru dies of an invalid memory access (2+ params, invalid call)
# Found by fuzzops on torch 2.13.0+cpu. Exits with 0 once the bug is gone.
import signal
import numpy as np
import torch

signal.signal(signal.SIGABRT, signal.SIG_DFL)  # A handler may hang on a damaged heap.
print('expected: an exception: a state or a weight has the wrong shape')
print('actual, when found: the process ends with SIGSEGV', flush=True)
x = torch.from_numpy(np.array([[[1.0]]], 'float32'))
hx = torch.from_numpy(np.array([[[1.0]]], 'float32'))
params_0 = torch.from_numpy(np.array([[1.0]], 'float32'))
params_1 = torch.from_numpy(np.array([[1.0]], 'float32'))
try:
    result = torch.gru(x, hx, [params_0, params_1], False, 1, 0.0, True, False, False)
    print('actual:', repr(result))
except Exception as error:
    print('actual:', repr(error))
