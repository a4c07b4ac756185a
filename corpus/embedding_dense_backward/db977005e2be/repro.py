# embedding_dense_backward accepts an invalid shape
# Found by fuzzops on paddle 3.3.1. Exits with 0 once the bug is gone.
import numpy as np
import paddle

paddle.set_device('cpu')
grad_output = paddle.to_tensor(np.array([[1.0], [1.0]], 'float32'))
indices = paddle.to_tensor(np.array([0, 0, 0], 'int64'))
print('expected: an exception: the upstream gradient has the wrong size')
try:
    result = paddle._C_ops.embedding_grad(indices, paddle.zeros([1, 1], grad_output.dtype), grad_output, -1, False)
    print('actual:', repr(result))
except Exception as error:
    print('actual:', repr(error))
else:
    raise SystemExit(1)
