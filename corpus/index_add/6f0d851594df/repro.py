# index_add accepts an invalid shape
# Found by fuzzops on paddle 3.3.1. Exits with 0 once the bug is gone.
import numpy as np
import paddle

paddle.set_device('cpu')
x = paddle.to_tensor(np.array([1.0], 'float32'))
index = paddle.to_tensor(np.array([0], 'int64'))
source = paddle.to_tensor(np.array([1.0, 1.0], 'float32'))
print('expected: an exception: the source does not fit the index')
try:
    result = paddle.index_add(x, index, 0, source, alpha=1)
    print('actual:', repr(result))
except Exception as error:
    print('actual:', repr(error))
else:
    raise SystemExit(1)
