# softmax dies of an invalid memory access (an empty tensor, float64)
# Found by fuzzops on oneflow 0.9.0. Exits with 0 once the bug is gone.
import numpy as np
import oneflow as flow

x = flow.tensor(np.zeros((0,), 'float64'), device='cpu')
print('expected: an empty float64 tensor of shape (0,)')
print('actual, when found: the process ends with SIGSEGV', flush=True)
result = flow.softmax(x, 0)
print('actual:', result.detach().numpy())
