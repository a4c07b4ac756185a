# trace gives a wrong result (half precision)
# Found by fuzzops on paddle 3.3.1. Exits with 0 once the bug is gone.
import numpy as np
import paddle

paddle.set_device('cpu')
x = np.full((25, 25), 1.0, 'float16')
x.flat[[416, 442, 468, 494, 520, 546, 572, 598, 624]] = [0.196, 0.196, 0.9, 0.9, 0.9, 0.9, 0.9, 0.9, 0.196]
x = paddle.to_tensor(x)
result = paddle.trace(x, 0, 0, 1)
actual = result.numpy()
expected = np.array(21.987548828125)
bound = np.array(0.0432)
right = (abs(actual - expected) <= bound) | (actual == expected) | (np.isnan(actual) & np.isnan(expected))
np.set_printoptions(floatmode='unique')
print('expected:', expected)
print('actual:  ', actual)
raise SystemExit(0 if right.all() else 1)
