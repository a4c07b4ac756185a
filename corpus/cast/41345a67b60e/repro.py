# cast gives a wrong result (dtype: float8, large values)
# Found by fuzzops on paddle 3.3.1. Exits with 0 once the bug is gone.
import numpy as np
import paddle

paddle.set_device('cpu')
x = paddle.to_tensor(np.array([470.0], 'float32'))
result = paddle.cast(x, 'float8_e4m3fn')
actual = result.astype('float32').numpy()
expected = np.array([448.0])
right = (actual == expected) | (np.isnan(actual) & np.isnan(expected))
np.set_printoptions(floatmode='unique')
print('expected:', expected)
print('actual:  ', actual)
raise SystemExit(0 if right.all() else 1)
