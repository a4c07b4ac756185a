# clamp gives a wrong result in place (float64, huge values, max, negative values)
# Found by fuzzops on paddle 3.3.1. Exits with 0 once the bug is gone.
import numpy as np
import paddle

paddle.set_device('cpu')
x = paddle.to_tensor(np.array([-1e+200], 'float64'))
max = paddle.to_tensor(np.array(1.0, 'float64'))
x.clip_(None, max)
actual = x.numpy()
expected = np.array([-1e+200])
right = (actual == expected) | (np.isnan(actual) & np.isnan(expected))
np.set_printoptions(floatmode='unique')
print('expected:', expected)
print('actual:  ', actual)
raise SystemExit(0 if right.all() else 1)
