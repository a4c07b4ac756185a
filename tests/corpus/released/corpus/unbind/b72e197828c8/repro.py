# unbind gives a gradient of the wrong shape for x (an empty tensor)
# Found by fuzzops on paddle 3.3.1. Exits with 0 once the bug is gone.
import numpy as np
import paddle

paddle.set_device('cpu')
x = paddle.to_tensor(np.zeros((2, 0), 'float32')).detach().requires_grad_()
result = paddle.unbind(x, 0)
upstream = paddle.to_tensor(np.zeros((0,), 'float32'))
gradients = paddle.grad(result[0], [x], upstream, allow_unused=True)
actual = (str(gradients[0].dtype).removeprefix('paddle.'), tuple(gradients[0].shape))
expected = ('float32', (2, 0))
print('expected:', expected)
print('actual:  ', actual)
raise SystemExit(0 if actual == expected else 1)
