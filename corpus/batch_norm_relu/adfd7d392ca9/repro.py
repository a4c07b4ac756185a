# batch_norm_relu accepts an invalid shape (running_mean, running_var, training)
# Found by fuzzops on paddle 3.3.1. Exits with 0 once the bug is gone.
import numpy as np
import paddle
import paddle.nn.functional as F

paddle.set_device('cpu')
x = paddle.to_tensor(np.array([[1.0, 1.0]], 'float32'))
running_mean = paddle.to_tensor(np.array([1.0], 'float32'))
running_var = paddle.to_tensor(np.array([1.0], 'float32'))
print('expected: an exception: a parameter has the wrong length')
try:
    result = (F.relu(F.batch_norm(x, running_mean, running_var, None, None, True, 0.9, 1e-05)), running_mean, running_var)
    print('actual:', repr(result[0]))
except Exception as error:
    print('actual:', repr(error))
else:
    raise SystemExit(1)
