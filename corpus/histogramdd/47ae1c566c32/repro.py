# histogramdd accepts an invalid count
# Found by fuzzops on paddle 3.3.1. Exits with 0 once the bug is gone.
import numpy as np
import paddle

paddle.set_device('cpu')
x = paddle.to_tensor(np.array([[1.0, 1.0]], 'float32'))
print('expected: an exception: there must be a bin')
try:
    result = (lambda hist, edges: (hist, *edges))(*paddle.histogramdd(x, [0, 0], None, False, None))
    print('actual:', repr(result[0]))
except Exception as error:
    print('actual:', repr(error))
else:
    raise SystemExit(1)
