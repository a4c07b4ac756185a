# argwhere raises ValueError (a 0-d tensor)
# Found by fuzzops on paddle 3.3.1. Exits with 0 once the bug is gone.
import numpy as np
import paddle

paddle.set_device('cpu')
print('expected: an empty int64 tensor of shape (1, 0)')
print('actual, when found: ValueError: (InvalidArgument) Input(Condition) should have number of dimension at least 1', flush=True)
x = paddle.to_tensor(np.array(1.0, 'float32'))
result = paddle.nonzero(x)
print('actual:', result.numpy())
