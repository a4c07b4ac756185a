# setitem gives a wrong gradient for value (a slice in key, a step in key, None in key)
# Found by fuzzops on paddle 3.3.1. Exits with 0 once the bug is gone.
import numpy as np
import paddle

paddle.set_device('cpu')
x = paddle.to_tensor(np.array([1.0, 1.0, 1.0], 'float32'))
value = paddle.to_tensor(np.array([[1.0], [1.0]], 'float32')).detach()
value.stop_gradient = False
result = ((copy := x.clone()).__setitem__(np.s_[::2, None], value), copy)[1]
upstream = paddle.to_tensor(np.array([1.0, 1.0, 1.0], 'float32'))
gradients = paddle.grad(result, [value], upstream, allow_unused=True)
actual = np.zeros((2, 1)) if gradients[0] is None else gradients[0].numpy()
expected = np.array([[1.0], [1.0]])
right = (actual == expected) | (np.isnan(actual) & np.isnan(expected))
np.set_printoptions(floatmode='unique')
print('expected:', expected)
print('actual:  ', actual)
raise SystemExit(0 if right.all() else 1)
