# silu_backward gives a wrong result (large values, negative values)
# Found by fuzzops on paddle 3.3.1. Exits with 0 once the bug is gone.
import numpy as np
import paddle
import paddle.nn.functional as F

paddle.set_device('cpu')
grad_output = paddle.to_tensor(np.array([1.0], 'float32'))
x = paddle.to_tensor(np.array([-100.0], 'float32'))
result = paddle._C_ops.silu_grad(x, F.silu(x), grad_output)
actual = result.numpy()
expected = np.array([-3.682875216260628e-42])
bound = np.array([4.82e-36])
right = (abs(actual - expected) <= bound) | (actual == expected) | (np.isnan(actual) & np.isnan(expected))
np.set_printoptions(floatmode='unique')
print('expected:', expected)
print('actual:  ', actual)
raise SystemExit(0 if right.all() else 1)
