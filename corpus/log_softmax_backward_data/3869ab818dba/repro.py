# log_softmax_backward_data gives a wrong result (a 0-d tensor, NaN, zero)
# Found by fuzzops on paddle 3.3.1. Exits with 0 once the bug is gone.
import numpy as np
import paddle

paddle.set_device('cpu')
grad_output = paddle.to_tensor(np.array(np.nan, 'float32'))
output = paddle.to_tensor(np.array(0.0, 'float32'))
result = paddle._C_ops.log_softmax_grad(output, grad_output, 0)
actual = result.numpy()
expected = np.array(np.nan)
right = (actual == expected) | (np.isnan(actual) & np.isnan(expected))
np.set_printoptions(floatmode='unique')
print('expected:', expected)
print('actual:  ', actual)
raise SystemExit(0 if right.all() else 1)
