# max_pool2d_with_indices_backward accepts an invalid count
# Found by fuzzops on paddle 3.3.1. Exits with 0 once the bug is gone.
import numpy as np
import paddle

paddle.set_device('cpu')
grad_output = paddle.to_tensor(np.array([1.0], 'float32'))
x = paddle.to_tensor(np.array([1.0], 'float32'))
indices = paddle.to_tensor(np.array([0], 'int64'))
print('expected: an exception: a kernel, stride or dilation is not positive')
try:
    result = paddle._C_ops.max_pool2d_with_index_grad(x, indices.astype('int32'), grad_output, [0, 0], [0, 0], [0, 0], False, False, False)
    print('actual:', repr(result))
except Exception as error:
    print('actual:', repr(error))
else:
    raise SystemExit(1)
