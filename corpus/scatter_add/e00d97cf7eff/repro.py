# scatter_add gives a gradient of the wrong shape for src
# Found by fuzzops on paddle 3.3.1. Exits with 0 once the bug is gone.
import numpy as np
import paddle

paddle.set_device('cpu')
x = paddle.to_tensor(np.array([1.0], 'float32'))
index = paddle.to_tensor(np.array([0], 'int64'))
src = paddle.to_tensor(np.array([1.0, 1.0], 'float32')).detach()
src.stop_gradient = False
result = paddle.scatter_add(x, 0, index, src)
upstream = paddle.to_tensor(np.array([1.0], 'float32'))
gradients = paddle.grad(result, [src], upstream, allow_unused=True)
actual = (str(gradients[0].dtype).removeprefix('paddle.'), tuple(gradients[0].shape))
expected = ('float32', (2,))
print('expected:', expected)
print('actual:  ', actual)
raise SystemExit(0 if actual == expected else 1)
