# cross_entropy raises ValueError (ignore_index, label_smoothing, target)
# Found by fuzzops on paddle 3.3.1. Exits with 0 once the bug is gone.
import numpy as np
import paddle
import paddle.nn.functional as F

paddle.set_device('cpu')
print('expected: [0.0]')
print('actual, when found: ValueError: (InvalidArgument) Illegal index value, Input(input) value should be less than Input(depth), but received input (255) not less than depth (1)', flush=True)
x = paddle.to_tensor(np.array([[1.0]], 'float32'))
target = paddle.to_tensor(np.array([255], 'int64'))
result = F.cross_entropy(x, target, None, 255, 'none', axis=-1, label_smoothing=0.1)
print('actual:', result.numpy())
