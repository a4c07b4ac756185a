# log_normal accepts an invalid range (negative values, std)
# Found by fuzzops on paddle 3.3.1. Exits with 0 once the bug is gone.
import numpy as np
import paddle

paddle.set_device('cpu')
x = paddle.to_tensor(np.array([1.0], 'float32'))
print('expected: an exception: the deviation is negative')
try:
    result = paddle.empty_like(x).log_normal_(1.0, -1.0)
    print('actual:', repr(result))
except Exception as error:
    print('actual:', repr(error))
else:
    raise SystemExit(1)
