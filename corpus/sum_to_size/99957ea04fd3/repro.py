# sum_to_size accepts an invalid shape
# Found by fuzzops on paddle 3.3.1. Exits with 0 once the bug is gone.
import numpy as np
import paddle

paddle.set_device('cpu')
x = paddle.to_tensor(np.array([1.0], 'float32'))
print('expected: an exception: the size does not broadcast to the shape of x')
try:
    result = paddle.reduce_as(x, paddle.zeros((1, 1), x.dtype))
    print('actual:', repr(result))
except Exception as error:
    print('actual:', repr(error))
else:
    raise SystemExit(1)
