# gelu_backward gives a wrong result (approximate=tanh, huge values)
# Found by fuzzops on paddle 3.3.1. Exits with 0 once the bug is gone.
import numpy as np
import paddle

paddle.set_device('cpu')
grad_output = paddle.to_tensor(np.array([1.0], 'float32'))
x = paddle.to_tensor(np.array([1e+20], 'float32'))
result = paddle._C_ops.gelu_grad(x, grad_output, True)
actual = result.numpy()
expected = np.array([1.0])
bound = np.array([1.56e-06])
right = (abs(actual - expected) <= bound) | (actual == expected) | (np.isnan(actual) & np.isnan(expected))
np.set_printoptions(floatmode='unique')
print('expected:', expected)
print('actual:  ', actual)
raise SystemExit(0 if right.all() else 1)
