# max_pool2d dies with SIGABRT
# Found by fuzzops on oneflow 0.9.0. Exits with 0 once the bug is gone.
import numpy as np
import oneflow as flow
import oneflow.nn.functional as F

print('expected: [1.0]')
print('actual, when found: the process ends with SIGABRT: Check failed: index < tp()->NumAxes() (3 vs. 3)  Shape: (1,1,1) visit index: 3 > num_axes: 3', flush=True)
x = flow.tensor(np.array([[[1.0]]], 'float32'), device='cpu')
result = F.max_pool2d(x, (1, 1), None, (0, 0), (1, 1), False, False)
print('actual:', result.detach().numpy())
