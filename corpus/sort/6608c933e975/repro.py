# sort dies of an invalid memory access (a 0-d tensor)
# Found by fuzzops on oneflow 0.9.0. Exits with 0 once the bug is gone.
import signal
import numpy as np
import oneflow as flow

signal.signal(signal.SIGABRT, signal.SIG_DFL)  # A handler may hang on a damaged heap.
print('expected: 1.0')
print('actual, when found: the process ends with SIGSEGV', flush=True)
x = flow.tensor(np.array(1.0, 'float32'), device='cpu')
result = flow.sort(x, -1, False)
print('actual:', result[0].detach().numpy())
