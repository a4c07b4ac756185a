# div dies with SIGFPE (huge values, integers, negative values, rounding_mode=trunc)
# Found by fuzzops on paddle 3.3.1. Exits with 0 once the bug is gone.
import numpy as np
import paddle

paddle.set_device('cpu')
print('expected: any result, or an exception')
print('actual, when found: the process ends with SIGFPE', flush=True)
x = paddle.to_tensor(np.array([-2147483648], 'int32'))
other = paddle.to_tensor(np.array([-1], 'int32'))
try:
    result = paddle.divide(x, other, rounding_mode='trunc')
    print('actual:', repr(result))
except Exception as error:
    print('actual:', repr(error))
