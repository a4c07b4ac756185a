# upsample_bilinear2d_backward accepts an invalid shape
# Found by fuzzops on paddle 3.3.1. Exits with 0 once the bug is gone.
import numpy as np
import paddle

paddle.set_device('cpu')
grad_output = paddle.to_tensor(np.array([1.0, 1.0], 'float32'))
print('expected: an exception: the upstream gradient has the wrong size')
try:
    result = paddle._C_ops.bilinear_interp_grad(paddle.zeros((0, 1, 1, 1), grad_output.dtype), None, None, None, grad_output, 'NCHW', -1, 1, 3, [], 'bilinear', False, 0)
    print('actual:', repr(result))
except Exception as error:
    print('actual:', repr(error))
else:
    raise SystemExit(1)
