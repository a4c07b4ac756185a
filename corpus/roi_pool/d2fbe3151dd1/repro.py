# roi_pool gives a wrong gradient for x (8+ elements, huge values, int32 indices, negative values)
# Found by fuzzops on paddle 3.3.1. Exits with 0 once the bug is gone.
import numpy as np
import paddle

paddle.set_device('cpu')
x = paddle.to_tensor(np.array([[[[1.0]]], [[[1.0]]], [[[-3.4028235e+38]]]], 'float32')).detach()
x.stop_gradient = False
boxes = paddle.to_tensor(np.array([[0.0, 0.0, 0.0, 0.0], [0.0, 0.0, 0.0, 0.0]], 'float32'))
boxes_num = paddle.to_tensor(np.array([1, 0, 1], 'int32'))
result = paddle.vision.ops.roi_pool(x, boxes, boxes_num, (1, 1), 1.0)
upstream = paddle.to_tensor(np.array([[[[1.0]]], [[[1.0]]]], 'float32'))
gradients = paddle.grad(result, [x], upstream, allow_unused=True)
actual = np.zeros((3, 1, 1, 1)) if gradients[0] is None else gradients[0].numpy()
expected = np.array([[[[1.0]]], [[[0.0]]], [[[1.0]]]])
right = (actual == expected) | (np.isnan(actual) & np.isnan(expected))
np.set_printoptions(floatmode='unique')
print('expected:', expected)
print('actual:  ', actual)
raise SystemExit(0 if right.all() else 1)
