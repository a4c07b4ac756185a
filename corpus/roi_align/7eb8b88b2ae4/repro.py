# roi_align gives a wrong gradient for x
# Found by fuzzops on paddle 3.3.1. Exits with 0 once the bug is gone.
import numpy as np
import paddle

paddle.set_device('cpu')
x = paddle.to_tensor(np.array([[[[1.0]]]], 'float32')).detach()
x.stop_gradient = False
boxes = paddle.to_tensor(np.array([[0.0, 0.856, 10.355, 1.472]], 'float32'))
boxes_num = paddle.to_tensor(np.array([1], 'int32'))
result = paddle.vision.ops.roi_align(x, boxes, boxes_num, (2, 1), 1.0, -1, True)
upstream = paddle.to_tensor(np.array([[[[1.0], [1.0]]]], 'float32'))
gradients = paddle.grad(result, [x], upstream, allow_unused=True)
actual = np.zeros((1, 1, 1, 1)) if gradients[0] is None else gradients[0].numpy()
expected = np.array([[[[0.36363636363636365]]]])
bound = np.array([[[[6.76e-06]]]])
right = (abs(actual - expected) <= bound) | (actual == expected) | (np.isnan(actual) & np.isnan(expected))
np.set_printoptions(floatmode='unique')
print('expected:', expected)
print('actual:  ', actual)
raise SystemExit(0 if right.all() else 1)
