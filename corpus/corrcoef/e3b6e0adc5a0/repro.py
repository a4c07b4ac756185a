# corrcoef gives a wrong result (large values)
# Found by fuzzops on paddle 3.3.1. Exits with 0 once the bug is gone.
import numpy as np
import paddle

paddle.set_device('cpu')
x = paddle.to_tensor(np.array([[23.2, 23.26, 23.24], [23.2, 23.2, 23.16]], 'float32'))
result = paddle.linalg.corrcoef(x)
actual = result.numpy()
expected = np.array([[1.0, -0.18897065030811735], [-0.18897065030811735, 1.0]])
bound = np.array([[0.0112, 0.00794], [0.00794, 0.0157]])
right = (abs(actual - expected) <= bound) | (actual == expected) | (np.isnan(actual) & np.isnan(expected))
np.set_printoptions(floatmode='unique')
print('expected:', expected)
print('actual:  ', actual)
raise SystemExit(0 if right.all() else 1)
