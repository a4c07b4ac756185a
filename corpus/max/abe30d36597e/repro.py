# max raises ValueError (dim, rank 7+)
# Found by fuzzops on paddle 3.3.1. Exits with 0 once the bug is gone.
import numpy as np
import paddle

paddle.set_device('cpu')
print('expected: [1.0]')
print("actual, when found: ValueError: (InvalidArgument) argmax operator doesn't supports tensors whose ranks are greater than 6.", flush=True)
x = paddle.to_tensor(np.array([[[[[[[1.0]]]]]]], 'float32'))
result = paddle.compat.max(x, 0, False)
print('actual:', result[0].numpy())
