# matrix_exp gives a wrong result (8+ elements)
# Found by fuzzops on paddle 3.3.1. Exits with 0 once the bug is gone.
import numpy as np
import paddle

paddle.set_device('cpu')
x = paddle.to_tensor(np.array([[10.0, 10.0, 10.0], [10.0, 1.0, 10.0], [10.0, 10.0, 10.0]], 'float32'))
result = paddle.linalg.matrix_exp(x)
actual = result.numpy()
expected = np.array([[354363475423.5651, 267074007756.13806, 354363475422.5652], [267074007756.13803, 201286336109.4681, 267074007756.138], [354363475422.5651, 267074007756.13803, 354363475423.5651]])
bound = np.array([[43600000.0, 43600000.0, 43600000.0], [43600000.0, 43600000.0, 43600000.0], [43600000.0, 43600000.0, 43600000.0]])
right = (abs(actual - expected) <= bound) | (actual == expected) | (np.isnan(actual) & np.isnan(expected))
np.set_printoptions(floatmode='unique')
print('expected:', expected)
print('actual:  ', actual)
raise SystemExit(0 if right.all() else 1)
