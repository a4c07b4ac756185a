# searchsorted gives a wrong result with out= (integers, out= the first input, out_int32)
# Found by fuzzops on paddle 3.3.1. Exits with 0 once the bug is gone.
import numpy as np
import paddle

paddle.set_device('cpu')
x = paddle.to_tensor(np.array([1, 1], 'int32'))
values = paddle.to_tensor(np.array([1, 1], 'int32'))
out = x
try:
    paddle.searchsorted(x, values, True, False, out=out)
except Exception as error:
    print('actual:', repr(error))
    raise SystemExit(0) from None
actual = x.numpy()
expected = np.array([0, 0], 'int32')
print('expected:', expected)
print('actual:  ', actual)
raise SystemExit(0 if np.array_equal(actual, expected) else 1)
