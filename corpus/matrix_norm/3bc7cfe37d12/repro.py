# matrix_norm accepts an invalid axis (ord, repeated dim)
# Found by fuzzops on paddle 3.3.1. Exits with 0 once the bug is gone.
import numpy as np
import paddle

paddle.set_device('cpu')
x = paddle.to_tensor(np.array([[1.0]], 'float32'))
print('expected: an exception: the axes must differ')
try:
    result = paddle.linalg.matrix_norm(x, 1, [0, 0], False)
    print('actual:', repr(result))
except Exception as error:
    print('actual:', repr(error))
else:
    raise SystemExit(1)
