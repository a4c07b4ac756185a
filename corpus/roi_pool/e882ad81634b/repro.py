# roi_pool gives a wrong result (infinity, int32 indices, negative values)
# Found by fuzzops on paddle 3.3.1. Exits with 0 once the bug is gone.
import numpy as np
import paddle

paddle.set_device('cpu')
x = paddle.to_tensor(np.array([[[[-np.inf]]]], 'float32'))
boxes = paddle.to_tensor(np.array([[0.0, 0.0, 0.0, 0.0]], 'float32'))
boxes_num = paddle.to_tensor(np.array([1], 'int32'))
result = paddle.vision.ops.roi_pool(x, boxes, boxes_num, (1, 1), 1.0)
actual = result.numpy()
expected = np.array([[[[-np.inf]]]])
right = (actual == expected) | (np.isnan(actual) & np.isnan(expected))
np.set_printoptions(floatmode='unique')
print('expected:', expected)
print('actual:  ', actual)
raise SystemExit(0 if right.all() else 1)
