# exp gives a wrong result (half precision)
# Found by fuzzops on paddle 3.3.1. Exits with 0 once the bug is gone.
import numpy as np
import paddle

paddle.set_device('cpu')
x = paddle.to_tensor(np.array([-56.0], 'float16'))
result = paddle.exp(x)
actual = result.numpy()
expected = np.array([4.780892883885469e-25])
bound = np.array([6.3e-08])
right = (abs(actual - expected) <= bound) | (actual == expected) | (np.isnan(actual) & np.isnan(expected))
np.set_printoptions(floatmode='unique')
print('expected:', expected)
print('actual:  ', actual)
raise SystemExit(0 if right.all() else 1)
