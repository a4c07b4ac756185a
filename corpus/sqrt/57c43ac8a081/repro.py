# sqrt gives a wrong result (8+ elements, negative values, tiny values)
# Found by fuzzops on paddle 3.3.1. Exits with 0 once the bug is gone.
import numpy as np
import paddle

paddle.set_device('cpu')
x = paddle.to_tensor(np.array([1.0, 1.0, 1.0, 1.0, 1.0, 1.0, 1.0, -2e-44], 'float32'))
result = paddle.sqrt(x)
actual = result.numpy()
expected = np.array([1.0, 1.0, 1.0, 1.0, 1.0, 1.0, 1.0, np.nan])
bound = np.array([4.79e-07, 4.79e-07, 4.79e-07, 4.79e-07, 4.79e-07, 4.79e-07, 4.79e-07, 0.0])
right = (abs(actual - expected) <= bound) | (actual == expected) | (np.isnan(actual) & np.isnan(expected))
np.set_printoptions(floatmode='unique')
print('expected:', expected)
print('actual:  ', actual)
raise SystemExit(0 if right.all() else 1)
