# slogdet gives a wrong result (complex numbers, float64, tiny values)
# Found by fuzzops on paddle 3.3.1. Exits with 0 once the bug is gone.
import numpy as np
import paddle

paddle.set_device('cpu')
x = paddle.to_tensor(np.array([[1e-20 + 0j]], 'complex128'))
result = paddle.compat.slogdet(x)[::-1] if x.is_complex() else tuple(paddle.linalg.slogdet(x).unbind())[::-1]
actual = result[0].numpy()
expected = np.array(-46.051701859880914)
bound = np.array(1.3e-13)
right = (abs(actual - expected) <= bound) | (actual == expected) | (np.isnan(actual) & np.isnan(expected))
np.set_printoptions(floatmode='unique')
print('expected:', expected)
print('actual:  ', actual)
raise SystemExit(0 if right.all() else 1)
