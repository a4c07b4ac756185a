# lcm hangs (huge values, integers, negative values)
# Found by fuzzops on paddle 3.3.1. Exits with 0 once the bug is gone.
import faulthandler
import numpy as np
import paddle

paddle.set_device('cpu')
faulthandler.dump_traceback_later(10, exit=True)
print('expected: [-2147483648]')
print('actual, when found: no answer', flush=True)
x = paddle.to_tensor(np.array([1], 'int32'))
other = paddle.to_tensor(np.array([-2147483648], 'int32'))
result = paddle.lcm(x, other)
print('actual:', result.numpy())
