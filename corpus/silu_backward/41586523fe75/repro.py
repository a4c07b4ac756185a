# silu_backward accepts an invalid shape
# Found by fuzzops on paddle 3.3.1. Exits with 0 once the bug is gone.
import numpy as np
import paddle
import paddle.nn.functional as F

paddle.set_device('cpu')
grad_output = paddle.to_tensor(np.array([1.0, 1.0], 'float32'))
x = paddle.to_tensor(np.array([1.0, 1.0, 1.0], 'float32'))
print('expected: an exception: the upstream gradient has the wrong size')
try:
    result = paddle._C_ops.silu_grad(x, F.silu(x), grad_output)
    print('actual:', repr(result))
except Exception as error:
    print('actual:', repr(error))
else:
    raise SystemExit(1)
