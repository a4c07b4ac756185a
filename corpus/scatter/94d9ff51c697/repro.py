# scatter dies with SIGABRT (invalid index)
# Found by fuzzops on oneflow 0.9.0. Exits with 0 once the bug is gone.
import numpy as np
import oneflow as flow

print('expected: an exception: an index is out of range')
print('actual, when found: the process ends with SIGABRT', flush=True)
x = flow.tensor(np.array([1.0], 'float32'), device='cpu')
index = flow.tensor(np.array([2], 'int64'), device='cpu')
src = flow.tensor(np.array([1.0], 'float32'), device='cpu')
try:
    result = flow.scatter(x, 0, index, src)
    print('actual:', repr(result))
except Exception as error:
    print('actual:', repr(error))
