# setitem gives a wrong gradient for value (a mask in key)
# Found by fuzzops on paddle 3.3.1. Exits with 0 once the bug is gone.
import numpy as np
import paddle

paddle.set_device('cpu')
x = paddle.to_tensor(np.array([1.0], 'float32')).detach()
x.stop_gradient = False
key_0 = paddle.to_tensor(np.array([True], 'bool'))
value = paddle.to_tensor(np.array([1.0], 'float32')).detach()
value.stop_gradient = False
result = ((copy := x.clone()).__setitem__(np.s_[key_0,], value), copy)[1]
upstream = paddle.to_tensor(np.array([1.0], 'float32'))
gradients = paddle.grad(result, [x, value], upstream, allow_unused=True)
actual = np.zeros((1,)) if gradients[1] is None else gradients[1].numpy()
expected = np.array([1.0])
right = (actual == expected) | (np.isnan(actual) & np.isnan(expected))
np.set_printoptions(floatmode='unique')
print('expected:', expected)
print('actual:  ', actual)
raise SystemExit(0 if right.all() else 1)
