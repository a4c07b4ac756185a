# pad dies of an invalid memory access (a storage offset, float64)
# Found by fuzzops on oneflow 0.9.0. Exits with 0 once the bug is gone.
import signal
import numpy as np
import oneflow as flow
import oneflow.nn.functional as F

x = flow.as_strided(flow.tensor(np.array([7.0, 1.0, 1.0], 'float64'), device='cpu'), (2,), (1,), 1)
signal.signal(signal.SIGABRT, signal.SIG_DFL)  # A handler may hang on a damaged heap.
print('expected: [1.0, 1.0]')
print('actual, when found: the process ends with SIGSEGV', flush=True)
result = F.pad(x, [], 'constant', 0.0)
print('actual:', result.detach().numpy())
