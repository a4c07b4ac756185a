# dot dies with SIGABRT (an empty tensor)
# Found by fuzzops on oneflow 0.9.0. Exits with 0 once the bug is gone.
import numpy as np
import oneflow as flow

print('expected: 0.0')
print('actual, when found: the process ends with SIGABRT: Check failed: *k > 0 (0 vs. 0)', flush=True)
x = flow.tensor(np.zeros((0,), 'float32'), device='cpu')
other = flow.tensor(np.zeros((0,), 'float32'), device='cpu')
result = flow.dot(x, other)
print('actual:', result.detach().numpy())
