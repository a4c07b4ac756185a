# unfold dies with SIGABRT (invalid axis)
# Found by fuzzops on oneflow 0.9.0. Exits with 0 once the bug is gone.
import numpy as np
import oneflow as flow

print('expected: an exception: the axis is out of range')
print('actual, when found: the process ends with SIGABRT: Check failed: index < tp()->NumAxes() (1 vs. 1)  Shape: (1,) visit index: 1 > num_axes: 1', flush=True)
x = flow.tensor(np.array([1.0], 'float32'), device='cpu')
try:
    result = x.unfold(1, 1, 1)
    print('actual:', repr(result))
except Exception as error:
    print('actual:', repr(error))
