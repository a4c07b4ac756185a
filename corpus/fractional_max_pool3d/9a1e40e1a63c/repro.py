# fractional_max_pool3d accepts an invalid count (rank 5+)
# Found by fuzzops on paddle 3.3.1. Exits with 0 once the bug is gone.
import numpy as np
import paddle
import paddle.nn.functional as F

paddle.set_device('cpu')
x = paddle.to_tensor(np.array([[[[[1.0]]]]], 'float32'))
print('expected: an exception: a kernel, stride or dilation is not positive')
try:
    result = F.fractional_max_pool3d(x, (1, 1, 1), (0, 0, 0), 0.25, False)
    print('actual:', repr(result))
except Exception as error:
    print('actual:', repr(error))
else:
    raise SystemExit(1)
