# roi_pool accepts an invalid count (int32 indices, negative indices)
# Found by fuzzops on paddle 3.3.1. Exits with 0 once the bug is gone.
import numpy as np
import paddle

paddle.set_device('cpu')
x = paddle.to_tensor(np.array([[[[1.0]]]], 'float32'))
boxes = paddle.to_tensor(np.array([[0.0, 3.0, 0.0, 5.25]], 'float32'))
boxes_num = paddle.to_tensor(np.array([-1], 'int32'))
print('expected: an exception: a count is negative')
try:
    result = paddle.vision.ops.roi_pool(x, boxes, boxes_num, (1, 1), 1.0)
    print('actual:', repr(result))
except Exception as error:
    print('actual:', repr(error))
else:
    raise SystemExit(1)
