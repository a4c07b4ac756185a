# logaddexp raises RuntimeError (an empty tensor)
# Found by fuzzops on oneflow 0.9.0. Exits with 0 once the bug is gone.
import numpy as np
import oneflow as flow

print('expected: an empty float32 tensor of shape (0,)')
print('actual, when found: RuntimeError: logaddexp do not support 0-size tensor.', flush=True)
x = flow.tensor(np.zeros((0,), 'float32'), device='cpu')
other = flow.tensor(np.zeros((0,), 'float32'), device='cpu')
result = flow.logaddexp(x, other)
print('actual:', result.detach().numpy())
