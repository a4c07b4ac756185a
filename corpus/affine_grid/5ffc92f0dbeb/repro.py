# affine_grid accepts an invalid shape (8+ elements)
# Found by fuzzops on paddle 3.3.1. Exits with 0 once the bug is gone.
import numpy as np
import paddle
import paddle.nn.functional as F

paddle.set_device('cpu')
theta = paddle.to_tensor(np.array([[[1.0, 1.0, 1.0], [1.0, 1.0, 1.0], [1.0, 1.0, 1.0]]], 'float32'))
print('expected: an exception: theta does not suit the size')
try:
    result = F.affine_grid(theta, [1, 1, 1, 1], False)
    print('actual:', repr(result))
except Exception as error:
    print('actual:', repr(error))
else:
    raise SystemExit(1)
