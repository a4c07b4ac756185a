# ormqr accepts an invalid shape
# Found by fuzzops on paddle 3.3.1. Exits with 0 once the bug is gone.
import numpy as np
import paddle

paddle.set_device('cpu')
x = paddle.to_tensor(np.array([[1.0], [1.0]], 'float32'))
tau = paddle.to_tensor(np.array([1.0], 'float32'))
other = paddle.to_tensor(np.array([[1.0]], 'float32'))
print('expected: an exception: other does not fit')
try:
    result = paddle.linalg.ormqr(x, tau, other, True, False)
    print('actual:', repr(result))
except Exception as error:
    print('actual:', repr(error))
else:
    raise SystemExit(1)
