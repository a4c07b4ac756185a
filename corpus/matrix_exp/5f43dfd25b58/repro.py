# matrix_exp gives a wrong result
# Found by fuzzops on paddle 3.3.1. Exits with 0 once the bug is gone.
import numpy as np
import paddle

paddle.set_device('cpu')
x = paddle.to_tensor(np.array([[1.0, 2.0], [3.0, 13.0]], 'float32'))
result = paddle.linalg.matrix_exp(x)
actual = result.numpy()
expected = np.array([[26539.57913468298, 110404.20933919951], [165606.31400879927, 688964.8351698802]])
bound = np.array([[79.8, 79.8], [79.8, 79.8]])
right = (abs(actual - expected) <= bound) | (actual == expected) | (np.isnan(actual) & np.isnan(expected))
np.set_printoptions(floatmode='unique')
print('expected:', expected)
print('actual:  ', actual)
raise SystemExit(0 if right.all() else 1)
