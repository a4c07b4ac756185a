# histogram gives a wrong secondary result (tiny values)
# Found by fuzzops on paddle 3.3.1. Exits with 0 once the bug is gone.
import numpy as np
import paddle

paddle.set_device('cpu')
x = paddle.to_tensor(np.array([1e-30, 1e-20], 'float32'))
result = (paddle.histogram(x, 100, 0, 0, None, False).astype('float32'), paddle.histogram_bin_edges(x, 100, 0, 0))
actual = result[1].numpy()
actual = actual.reshape(-1)[[0, 1, 2, 3, 4, 5, 6, 7]]
expected = np.array([1.0000000031710769e-30, 9.999999781655226e-23, 1.999999946331045e-22, 2.999999914496568e-22, 3.99999988266209e-22, 4.999999850827613e-22, 5.999999818993136e-22, 6.9999997871586575e-22])
bound = np.array([0.0, 9.58e-27, 9.58e-27, 9.58e-27, 9.58e-27, 9.58e-27, 9.58e-27, 9.58e-27])
right = (abs(actual - expected) <= bound) | (actual == expected) | (np.isnan(actual) & np.isnan(expected))
np.set_printoptions(floatmode='unique')
print('expected:', expected)
print('actual:  ', actual)
raise SystemExit(0 if right.all() else 1)
