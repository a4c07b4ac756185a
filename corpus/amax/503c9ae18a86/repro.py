# amax dies with SIGABRT (dim, rank 7+)
# Found by fuzzops on oneflow 0.9.0. Exits with 0 once the bug is gone.
import numpy as np
import oneflow as flow

print('expected: [1.0, 1.0]')
print('actual, when found: the process ends with SIGABRT: Check failed: cur_axis_is_reduced || y_dim == x_dim', flush=True)
x = flow.tensor(np.array([[[[[[[[1.0, 1.0]]], [[[1.0, 1.0]]]]]]]], 'float32'), device='cpu')
result = flow.amax(x, 7, False)
print('actual:', result.detach().numpy())
