# nll_loss_backward accepts an invalid rank
# Found by fuzzops on paddle 3.3.1. Exits with 0 once the bug is gone.
import numpy as np
import paddle

paddle.set_device('cpu')
grad_output = paddle.to_tensor(np.array([1.0], 'float32'))
x = paddle.to_tensor(np.array([[[1.0]]], 'float32'))
target = paddle.to_tensor(np.array([0], 'int64'))
weight = paddle.to_tensor(np.array([1.0], 'float32'))
total_weight = paddle.to_tensor(np.array(1.0, 'float32'))
print('expected: an exception: x needs an axis of classes, and at most one more')
try:
    result = paddle._C_ops.nll_loss_grad(x, target, weight, total_weight, grad_output, 1, 'mean')
    print('actual:', repr(result))
except Exception as error:
    print('actual:', repr(error))
else:
    raise SystemExit(1)
