# deform_conv2d accepts an invalid rank (rank 5+)
# Found by fuzzops on paddle 3.3.1. Exits with 0 once the bug is gone.
import numpy as np
import paddle

paddle.set_device('cpu')
x = paddle.to_tensor(np.array([[[[1.0]]]], 'float32'))
offset = paddle.to_tensor(np.array([[[[[1.0]]], [[[1.0]]]]], 'float32'))
weight = paddle.to_tensor(np.array([[[[1.0]]]], 'float32'))
print('expected: an exception: each needs four axes')
try:
    result = paddle.vision.ops.deform_conv2d(x, offset, weight, None, (1, 1), (0, 0), (1, 1), 1, 1, None)
    print('actual:', repr(result))
except Exception as error:
    print('actual:', repr(error))
else:
    raise SystemExit(1)
