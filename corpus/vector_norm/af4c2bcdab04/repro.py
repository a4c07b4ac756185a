# vector_norm gives a wrong result in a long reduction
# Found by fuzzops on paddle 3.3.1. Exits with 0 once the bug is gone.
import numpy as np
import paddle

paddle.set_device('cpu')
x = paddle.to_tensor(np.tile(np.array([1.0], 'float32'), (41943040,)))
result = paddle.linalg.vector_norm(x, 2, None, False, dtype=None)
actual = result.numpy()
expected = np.array(6476.344648024853)
bound = np.array(103.0)
right = (abs(actual - expected) <= bound) | (actual == expected) | (np.isnan(actual) & np.isnan(expected))
np.set_printoptions(floatmode='unique')
print('expected:', expected)
print('actual:  ', actual)
raise SystemExit(0 if right.all() else 1)
