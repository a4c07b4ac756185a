# deform_conv2d gives a wrong gradient for mask (mask)
# Found by fuzzops on paddle 3.3.1. Exits with 0 once the bug is gone.
import numpy as np
import paddle

paddle.set_device('cpu')
x = paddle.to_tensor(np.array([[[[1.0]]]], 'float32'))
offset = paddle.to_tensor(np.array([[[[0.5]], [[0.5]]]], 'float32'))
weight = paddle.to_tensor(np.array([[[[1.0]]]], 'float32'))
mask = paddle.to_tensor(np.array([[[[1.0]]]], 'float32')).detach()
mask.stop_gradient = False
result = paddle.vision.ops.deform_conv2d(x, offset, weight, None, (1, 1), (0, 0), (1, 1), 1, 1, mask)
upstream = paddle.to_tensor(np.array([[[[1.0]]]], 'float32'))
gradients = paddle.grad(result, [mask], upstream, allow_unused=True)
actual = np.zeros((1, 1, 1, 1)) if gradients[0] is None else gradients[0].numpy()
expected = np.array([[[[0.25]]]])
bound = np.array([[[[6.74e-07]]]])
right = (abs(actual - expected) <= bound) | (actual == expected) | (np.isnan(actual) & np.isnan(expected))
np.set_printoptions(floatmode='unique')
print('expected:', expected)
print('actual:  ', actual)
raise SystemExit(0 if right.all() else 1)
