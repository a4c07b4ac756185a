# stft dies of an invalid memory access (hop_length, return_complex, win_length)
# Found by fuzzops on oneflow 0.9.0. Exits with 0 once the bug is gone.
import signal
import numpy as np
import oneflow as flow

signal.signal(signal.SIGABRT, signal.SIG_DFL)  # A handler may hang on a damaged heap.
print('expected: a float32 tensor of shape (2, 3, 2)')
print('actual, when found: the process ends with SIGSEGV', flush=True)
x = flow.tensor(np.array([1.0, 1.0], 'float32'), device='cpu')
result = flow.stft(x, 2, 1, 1, None, True, 'reflect', False, True, False)
print('actual:', result.detach().numpy())
