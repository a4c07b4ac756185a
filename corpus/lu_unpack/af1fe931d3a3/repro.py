# lu_unpack accepts an invalid shape (int32 indices)
# Found by fuzzops on paddle 3.3.1. Exits with 0 once the bug is gone.
import numpy as np
import paddle

paddle.set_device('cpu')
x = paddle.to_tensor(np.array([[1.0], [1.0]], 'float32'))
pivots = paddle.to_tensor(np.array([1, 1], 'int32'))
print('expected: an exception: each step must have a pivot')
try:
    result = paddle.linalg.lu_unpack(x, pivots)
    print('actual:', repr(result[0]))
except Exception as error:
    print('actual:', repr(error))
else:
    raise SystemExit(1)
