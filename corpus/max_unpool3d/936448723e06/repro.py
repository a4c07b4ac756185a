# max_unpool3d accepts an invalid index (negative indices, rank 5+)
# Found by fuzzops on paddle 3.3.1. Exits with 0 once the bug is gone.
import numpy as np
import paddle
import paddle.nn.functional as F

paddle.set_device('cpu')
x = paddle.to_tensor(np.array([[[[[1.0]]], [[[1.0]]]]], 'float32'))
indices = paddle.to_tensor(np.array([[[[[0]]], [[[-1]]]]], 'int64'))
print('expected: an exception: an index is out of range')
try:
    result = F.max_unpool3d(x, indices, (1, 1, 1), None, (0, 0, 0), output_size=None)
    print('actual:', repr(result))
except Exception as error:
    print('actual:', repr(error))
else:
    raise SystemExit(1)
