# affine_grid dies with SIGABRT (invalid rank)
# Found by fuzzops on oneflow 0.9.0. Exits with 0 once the bug is gone.
import numpy as np
import oneflow as flow
import oneflow.nn.functional as F

print('expected: an exception: theta must be a batch of matrices')
print('actual, when found: the process ends with SIGABRT: Check failed: index < tp()->NumAxes() (1 vs. 1)  Shape: (1,) visit index: 1 > num_axes: 1', flush=True)
theta = flow.tensor(np.array([1.0], 'float32'), device='cpu')
try:
    result = F.affine_grid(theta, (1, 1, 1, 1), False)
    print('actual:', repr(result))
except Exception as error:
    print('actual:', repr(error))
