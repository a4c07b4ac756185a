# grid_sample accepts an invalid rank (rank 5+)
# Found by fuzzops on paddle 3.3.1. Exits with 0 once the bug is gone.
import numpy as np
import paddle
import paddle.nn.functional as F

paddle.set_device('cpu')
x = paddle.to_tensor(np.array([[[[[1.0]]]]], 'float32'))
grid = paddle.to_tensor(np.array([[[[1.0, 1.0]]]], 'float32'))
print('expected: an exception: x and the grid must be batches of one rank')
try:
    result = F.grid_sample(x, grid, 'bilinear', 'zeros', False)
    print('actual:', repr(result))
except Exception as error:
    print('actual:', repr(error))
else:
    raise SystemExit(1)
