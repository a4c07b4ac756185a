# gather_nd dies with SIGABRT (invalid index)
# Found by fuzzops on oneflow 0.9.0. Exits with 0 once the bug is gone.
import numpy as np
import oneflow as flow

print('expected: an exception: an index is out of range')
print('actual, when found: the process ends with SIGABRT: Check failed: nd_index[i] < dense_shape[i] && nd_index[i] >= -dense_shape[i] IndexError: index 1 is out of bounds for dimension 0 with size 1', flush=True)
x = flow.tensor(np.array([1.0], 'float32'), device='cpu')
index = flow.tensor(np.array([1], 'int64'), device='cpu')
try:
    result = flow.gather_nd(x, index)
    print('actual:', repr(result))
except Exception as error:
    print('actual:', repr(error))
