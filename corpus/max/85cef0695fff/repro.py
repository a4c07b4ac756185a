# max gives a wrong result (dim, infinity)
# Found by fuzzops on paddle 3.3.1. Exits with 0 once the bug is gone.
import numpy as np
import paddle

paddle.set_device('cpu')
x = paddle.to_tensor(np.array([-np.inf, -3.4028235e+38], 'float32'))
result = paddle.compat.max(x, 0, False)
actual = result[0].numpy()
expected = np.array(-3.4028234663852886e+38)
right = (actual == expected) | (np.isnan(actual) & np.isnan(expected))
np.set_printoptions(floatmode='unique')
print('expected:', expected)
print('actual:  ', actual)
raise SystemExit(0 if right.all() else 1)
