# where dies with SIGABRT (an empty tensor)
# Found by fuzzops on oneflow 0.9.0. Exits with 0 once the bug is gone.
import numpy as np
import oneflow as flow

condition = flow.tensor(np.zeros((0,), 'bool'), device='cpu')
x = flow.tensor(np.zeros((0,), 'float32'), device='cpu')
other = flow.tensor(np.array(1.0, 'float32'), device='cpu')
print('expected: an empty float32 tensor of shape (0,)')
print('actual, when found: the process ends with SIGABRT: Check failed: x.shape().At(i) == 1 || x.shape().At(i) == y.shape().At(i)', flush=True)
result = flow.where(condition, x, other)
print('actual:', result.detach().numpy())
