# matrix_norm dies with SIGABRT (dim, invalid axis, ord)
# Found by fuzzops on oneflow 0.9.0. Exits with 0 once the bug is gone.
import numpy as np
import oneflow as flow

print('expected: an exception: the axis is out of range')
print('actual, when found: the process ends with SIGABRT: Check failed: axis < num_axes (1 vs. 1)', flush=True)
x = flow.tensor(np.array([[1.0]], 'float32'), device='cpu')
try:
    result = flow.linalg.matrix_norm(x, float('-inf'), (2, 1), False)
    print('actual:', repr(result))
except Exception as error:
    print('actual:', repr(error))
