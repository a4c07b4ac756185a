# histogram gives a wrong secondary result (small values)
# Found by fuzzops on paddle 3.3.1. Exits with 0 once the bug is gone.
import numpy as np
import paddle

paddle.set_device('cpu')
x = paddle.to_tensor(np.array([5e-19, 5.2e-19], 'float32'))
result = (paddle.histogram(x, 100, 0, 0, None, False).astype('float32'), paddle.histogram_bin_edges(x, 100, 0, 0))
actual = result[1].numpy()
actual = actual.reshape(-1)[[0, 1, 2, 3, 4, 5, 6, 7]]
expected = np.array([5.000000229068525e-19, 5.002000227712586e-19, 5.004000226356647e-19, 5.006000225000709e-19, 5.00800022364477e-19, 5.010000222288832e-19, 5.012000220932893e-19, 5.014000219576954e-19])
bound = np.array([0.0, 4.98e-25, 4.98e-25, 4.98e-25, 4.98e-25, 4.98e-25, 4.98e-25, 4.98e-25])
right = (abs(actual - expected) <= bound) | (actual == expected) | (np.isnan(actual) & np.isnan(expected))
np.set_printoptions(floatmode='unique')
print('expected:', expected)
print('actual:  ', actual)
raise SystemExit(0 if right.all() else 1)
