# slogdet gives a wrong result (8+ elements, large values)
# Found by fuzzops on paddle 3.3.1. Exits with 0 once the bug is gone.
import numpy as np
import paddle

paddle.set_device('cpu')
x = np.full((6, 6), 1.0, 'float32')
x.flat[[5, 7, 15, 18, 28, 32]] = [1000000.0, 100000000.0, 1000000.0, 1000000.0, 1000000.0, 100000000.0]
x = paddle.to_tensor(x)
result = paddle.compat.slogdet(x)[::-1] if x.is_complex() else tuple(paddle.linalg.slogdet(x).unbind())[::-1]
actual = result[0].numpy()
expected = np.array(92.10340371975576)
bound = np.array(0.0012)
right = (abs(actual - expected) <= bound) | (actual == expected) | (np.isnan(actual) & np.isnan(expected))
np.set_printoptions(floatmode='unique')
print('expected:', expected)
print('actual:  ', actual)
raise SystemExit(0 if right.all() else 1)
