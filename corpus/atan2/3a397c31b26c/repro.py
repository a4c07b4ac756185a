# atan2 raises RuntimeError (an empty tensor)
# Found by fuzzops on oneflow 0.9.0. Exits with 0 once the bug is gone.
import numpy as np
import oneflow as flow

print('expected: an empty float32 tensor of shape (0,)')
print('actual, when found: RuntimeError: Error: the size of input should be > 0, but got 0', flush=True)
x = flow.tensor(np.zeros((0,), 'float32'), device='cpu')
other = flow.tensor(np.zeros((0,), 'float32'), device='cpu')
result = flow.atan2(x, other)
print('actual:', result.detach().numpy())
