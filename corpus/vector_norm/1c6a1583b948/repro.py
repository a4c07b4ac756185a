# vector_norm gives a wrong result (8+ elements, float64, ord)
# Found by fuzzops on paddle 3.3.1. Exits with 0 once the bug is gone.
import numpy as np
import paddle

paddle.set_device('cpu')
x = paddle.to_tensor(np.array([10.0, 12.0, 1.0, 1.0, 10.0, 1.0, 1.0, 10.0, 10.0, 1.0, 1.0, 10.0, 12.0, 10.0, 1.0, 10.0, 1.0, 1.0, 10.0, 10.0, 1.0, 1.0, 10.0, 12.0, 10.0, 1.0, 1.0, 10.0, 12.0, 10.0, 1.0, 10.0, 1.0, 1.0, 10.0, 10.0, 1.0, 1.0, 10.0, 12.0, 10.0, 1.0, 10.0, 1.0, 1.0, 10.0, 10.0, 1.0, 1.0, 10.0, 12.0], 'float64'))
result = paddle.linalg.vector_norm(x, 3, None, False, dtype=None)
actual = result.numpy()
expected = np.array(31.876804972759764)
bound = np.array(1.53e-13)
right = (abs(actual - expected) <= bound) | (actual == expected) | (np.isnan(actual) & np.isnan(expected))
np.set_printoptions(floatmode='unique')
print('expected:', expected)
print('actual:  ', actual)
raise SystemExit(0 if right.all() else 1)
