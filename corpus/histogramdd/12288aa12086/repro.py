# histogramdd gives a wrong result (tiny values)
# Found by fuzzops on paddle 3.3.1. Exits with 0 once the bug is gone.
import numpy as np
import paddle

paddle.set_device('cpu')
x = paddle.to_tensor(np.array([[1.0, 1e-20, 1.0], [2.0, 1e-30, 2.0]], 'float32'))
result = (lambda hist, edges: (hist, *edges))(*paddle.histogramdd(x, [1, 1, 1], None, False, None))
actual = result[0].numpy()
expected = np.array([[[2.0]]])
right = (actual == expected) | (np.isnan(actual) & np.isnan(expected))
np.set_printoptions(floatmode='unique')
print('expected:', expected)
print('actual:  ', actual)
raise SystemExit(0 if right.all() else 1)
