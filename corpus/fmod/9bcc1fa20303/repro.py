# fmod dies with SIGFPE (integers, invalid divisor, zero)
# Found by fuzzops on oneflow 0.9.0. Exits with 0 once the bug is gone.
import numpy as np
import oneflow as flow

print('expected: an exception: an integer is divided by zero')
print('actual, when found: the process ends with SIGFPE', flush=True)
x = flow.tensor(np.array([1], 'int32'), device='cpu')
other = flow.tensor(np.array([0], 'int32'), device='cpu')
try:
    result = flow.fmod(x, other)
    print('actual:', repr(result))
except Exception as error:
    print('actual:', repr(error))
