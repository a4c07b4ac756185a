# multiplex gives a gradient of the wrong shape for inputs_0 (2+ inputs, int32 indices)
# Found by fuzzops on paddle 3.3.1. Exits with 0 once the bug is gone.
import numpy as np
import paddle

paddle.set_device('cpu')
inputs_0 = paddle.to_tensor(np.array([[1.0], [1.0]], 'float32')).detach()
inputs_0.stop_gradient = False
inputs_1 = paddle.to_tensor(np.array([[1.0], [1.0]], 'float32'))
index = paddle.to_tensor(np.array([[0]], 'int32'))
result = paddle.multiplex([inputs_0, inputs_1], index)
upstream = paddle.to_tensor(np.array([[1.0]], 'float32'))
gradients = paddle.grad(result, [inputs_0], upstream, allow_unused=True)
actual = (str(gradients[0].dtype).removeprefix('paddle.'), tuple(gradients[0].shape))
expected = ('float32', (2, 1))
print('expected:', expected)
print('actual:  ', actual)
raise SystemExit(0 if actual == expected else 1)
