# as_strided accepts an invalid index
# Found by fuzzops on paddle 3.3.1. Exits with 0 once the bug is gone.
import numpy as np
import paddle

paddle.set_device('cpu')
x = paddle.to_tensor(np.array([1.0], 'float32'))
print('expected: an exception: the view reaches past x')
try:
    result = paddle.as_strided(x.flatten().clone(), (2,), (1,), 0 * x.element_size())
    print('actual:', repr(result))
except Exception as error:
    print('actual:', repr(error))
else:
    raise SystemExit(1)
