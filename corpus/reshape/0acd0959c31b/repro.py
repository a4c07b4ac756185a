# reshape dies with SIGFPE (invalid shape, negative shape)
# Found by fuzzops on oneflow 0.9.0. Exits with 0 once the bug is gone.
import numpy as np
import oneflow as flow

print('expected: an exception: the sizes do not hold the elements')
print('actual, when found: the process ends with SIGFPE', flush=True)
x = flow.tensor(np.array([1.0], 'float32'), device='cpu')
try:
    result = flow.reshape(x, (-1, 0))
    print('actual:', repr(result))
except Exception as error:
    print('actual:', repr(error))
