# deform_conv2d raises ValueError (8+ elements, deformable_groups)
# Found by fuzzops on paddle 3.3.1. Exits with 0 once the bug is gone.
import numpy as np
import paddle

paddle.set_device('cpu')
print('expected: [0.0]')
print('actual, when found: ValueError: (InvalidArgument) The number of output channels should be divided by deformable groups. The difference is [0]: [0]', flush=True)
x = paddle.to_tensor(np.array([[[[1.0], [1.0]], [[1.0], [1.0]]]], 'float32'))
offset = paddle.to_tensor(np.array([[[[1.0]], [[1.0]], [[1.0]], [[1.0]], [[1.0]], [[1.0]], [[1.0]], [[1.0]]]], 'float32'))
weight = paddle.to_tensor(np.array([[[[1.0], [1.0]], [[1.0], [1.0]]]], 'float32'))
result = paddle.vision.ops.deform_conv2d(x, offset, weight, None, (1, 1), (0, 0), (1, 1), 2, 1, None)
print('actual:', result.numpy())
