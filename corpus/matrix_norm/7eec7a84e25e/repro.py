# matrix_norm dies with SIGABRT (invalid axis, negative dim, ord)
# Found by fuzzops on oneflow 0.9.0. Exits with 0 once the bug is gone.
import numpy as np
import oneflow as flow

print('expected: an exception: the axis is out of range')
print('actual, when found: the process ends with SIGABRT: Check failed: axis >= 0 (-2 vs. 0)', flush=True)
x = flow.tensor(np.array([[1.0]], 'float32'), device='cpu')
try:
    result = flow.linalg.matrix_norm(x, float('-inf'), (-5, 0), False)
    print('actual:', repr(result))
except Exception as error:
    print('actual:', repr(error))
