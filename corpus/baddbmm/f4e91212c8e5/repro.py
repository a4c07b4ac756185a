# baddbmm accepts an invalid shape
# Found by fuzzops on paddle 3.3.1. Exits with 0 once the bug is gone.
import numpy as np
import paddle

paddle.set_device('cpu')
x = paddle.to_tensor(np.array([[[1.0]]], 'float32'))
left = paddle.to_tensor(np.array([[[1.0]], [[1.0]]], 'float32'))
right = paddle.to_tensor(np.array([[[1.0]]], 'float32'))
np.set_printoptions(floatmode='unique')
print('expected: an exception: the sizes differ')
try:
    result = paddle.baddbmm(x, left, right, beta=1, alpha=1)
    print('actual:', repr(result))
except Exception as error:
    print('actual:', repr(error))
else:
    raise SystemExit(1)
