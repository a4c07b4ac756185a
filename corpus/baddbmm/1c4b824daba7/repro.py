# baddbmm gives a gradient of the wrong shape for x
# Found by fuzzops on paddle 3.3.1. Exits with 0 once the bug is gone.
import numpy as np
import paddle

paddle.set_device('cpu')
x = paddle.to_tensor(np.array([[1.0]], 'float32')).detach()
x.stop_gradient = False
left = paddle.to_tensor(np.array([[[1.0]]], 'float32'))
right = paddle.to_tensor(np.array([[[1.0]]], 'float32'))
result = paddle.baddbmm(x, left, right, beta=1, alpha=1)
upstream = paddle.to_tensor(np.array([[[1.0]]], 'float32'))
gradients = paddle.grad(result, [x], upstream, allow_unused=True)
actual = (str(gradients[0].dtype).removeprefix('paddle.'), tuple(gradients[0].shape))
expected = ('float32', (1, 1))
print('expected:', expected)
print('actual:  ', actual)
raise SystemExit(0 if actual == expected else 1)
