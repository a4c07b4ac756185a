# pad accepts an invalid count (mode=circular)
# Found by fuzzops on paddle 3.3.1. Exits with 0 once the bug is gone.
import numpy as np
import paddle
import paddle.nn.functional as F

paddle.set_device('cpu')
x = paddle.to_tensor(np.array([[[1.0]]], 'float32'))
print('expected: an exception: the padding is too wide for this mode')
try:
    result = F.pad(x, [0, 2], 'circular', 0, pad_from_left_axis=False)
    print('actual:', repr(result))
except Exception as error:
    print('actual:', repr(error))
else:
    raise SystemExit(1)
