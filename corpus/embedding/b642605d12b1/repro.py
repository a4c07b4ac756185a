# embedding accepts an invalid index (negative padding_idx)
# Found by fuzzops on paddle 3.3.1. Exits with 0 once the bug is gone.
import numpy as np
import paddle
import paddle.nn.functional as F

paddle.set_device('cpu')
x = paddle.to_tensor(np.array([0], 'int64'))
weight = paddle.to_tensor(np.array([[1.0], [1.0]], 'float32'))
print('expected: an exception: padding_idx is out of range')
try:
    result = F.embedding(x, weight, -3, None, 2.0, scale_grad_by_freq=False)
    print('actual:', repr(result))
except Exception as error:
    print('actual:', repr(error))
else:
    raise SystemExit(1)
