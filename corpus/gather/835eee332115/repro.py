# gather dies with SIGABRT (invalid index)
# Found by fuzzops on oneflow 0.9.0. Exits with 0 once the bug is gone.
import numpy as np
import oneflow as flow

print('expected: an exception: an index is out of range')
print('actual, when found: the process ends with SIGABRT: Check failed: x <= dim_length (5 vs. 1) RuntimeError: index 5 is out of bounds for dimension 0 with size 1', flush=True)
x = flow.tensor(np.array([1.0], 'float32'), device='cpu')
index = flow.tensor(np.array([5], 'int64'), device='cpu')
try:
    result = flow.gather(x, 0, index)
    print('actual:', repr(result))
except Exception as error:
    print('actual:', repr(error))
