# convolution_backward accepts an invalid shape (output_mask)
# Found by fuzzops on paddle 3.3.1. Exits with 0 once the bug is gone.
import numpy as np
import paddle

paddle.set_device('cpu')
grad_output = paddle.to_tensor(np.array([[[[1.0]]]], 'float32'))
x = paddle.to_tensor(np.array([[[[1.0]]]], 'float32'))
weight = paddle.to_tensor(np.array([[[[1.0]]], [[[1.0]]]], 'float32'))
print('expected: an exception: the channels do not match')
try:
    result = [gradient for gradient, wanted in zip(paddle._C_ops.conv2d_transpose_grad(x, weight, grad_output, [1, 1], [0, 0], [0, 0], [], 'EXPLICIT', 1, [1, 1], 'NCHW'), (True, True, False), strict=False) if wanted]
    print('actual:', repr(result[0]))
except Exception as error:
    print('actual:', repr(error))
else:
    raise SystemExit(1)
