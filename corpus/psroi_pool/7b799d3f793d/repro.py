# psroi_pool raises ValueError (int32 indices)
# Found by fuzzops on paddle 3.3.1. Exits with 0 once the bug is gone.
import numpy as np
import paddle

paddle.set_device('cpu')
print('expected: [1.0]')
print('actual, when found: ValueError: (InvalidArgument) The pooled output channels must greater than 1', flush=True)
x = paddle.to_tensor(np.array([[[[1.0]]]], 'float32'))
boxes = paddle.to_tensor(np.array([[0.0, 0.0, 0.0, 0.0]], 'float32'))
boxes_num = paddle.to_tensor(np.array([1], 'int32'))
result = paddle.vision.ops.psroi_pool(x, boxes, boxes_num, (1, 1), 1.0)
print('actual:', result.numpy())
