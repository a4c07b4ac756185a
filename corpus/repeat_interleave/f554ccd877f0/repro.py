# repeat_interleave dies with SIGABRT (a 0-d tensor)
# Found by fuzzops on oneflow 0.9.0. Exits with 0 once the bug is gone.
import numpy as np
import oneflow as flow

print('expected: an empty float32 tensor of shape (0,)')
print('actual, when found: the process ends with SIGABRT: Check failed: index < tp()->NumAxes() (0 vs. 0)  Shape: () visit index: 0 > num_axes: 0', flush=True)
x = flow.tensor(np.array(1.0, 'float32'), device='cpu')
result = flow.repeat_interleave(x, 0)
print('actual:', result.detach().numpy())
