# fill_diagonal dies with SIGFPE (invalid rank, scalar value)
# Found by fuzzops on paddle 3.3.1. Exits with 0 once the bug is gone.
import numpy as np
import paddle

paddle.set_device('cpu')
print('expected: an exception: a diagonal needs two axes')
print('actual, when found: the process ends with SIGFPE', flush=True)
x = paddle.to_tensor(np.array([1.0], 'float32'))
try:
    result = x.clone().fill_diagonal_(1, 0, False)
    print('actual:', repr(result))
except Exception as error:
    print('actual:', repr(error))
