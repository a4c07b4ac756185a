# slogdet gives a wrong gradient for x (complex numbers, negative values)
# Found by fuzzops on paddle 3.3.1. Exits with 0 once the bug is gone.
import numpy as np
import paddle

paddle.set_device('cpu')
x = paddle.to_tensor(np.array([[0.64909005 + 0.021958705j, 0.7480575 + 0.13641818j], [0.016273135 - 0.7602204j, -0.10857555 + 0.6403214j]], 'complex64')).detach()
x.stop_gradient = False
result = paddle.compat.slogdet(x)[::-1] if x.is_complex() else tuple(paddle.linalg.slogdet(x).unbind())[::-1]
upstream = paddle.to_tensor(np.array(1.0, 'float32'))
gradients = paddle.grad(result[0], [x], upstream, allow_unused=True)
actual = np.zeros((2, 2)) if gradients[0] is None else gradients[0].numpy()
expected = np.array([[(0.6490900780486558+0.021958702021277768j), (0.7480574623867873+0.13641817801415518j)], [(0.016273139182519505-0.7602204329699325j), (-0.10857554482862083+0.6403213508791925j)]])
bound = np.array([[7.67e-06, 7.67e-06], [7.67e-06, 7.67e-06]])
right = (abs(actual - expected) <= bound) | (actual == expected) | (np.isnan(actual) & np.isnan(expected))
np.set_printoptions(floatmode='unique')
print('expected:', expected)
print('actual:  ', actual)
raise SystemExit(0 if right.all() else 1)
