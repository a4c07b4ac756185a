# multi_margin_loss gives a wrong result (NaN)
# Found by fuzzops on paddle 3.3.1. Exits with 0 once the bug is gone.
import numpy as np
import paddle
import paddle.nn.functional as F

paddle.set_device('cpu')
x = paddle.to_tensor(np.array([[np.nan]], 'float32'))
target = paddle.to_tensor(np.array([0], 'int64'))
result = F.multi_margin_loss(x, target, 1, 1.0, None, 'none')
actual = result.numpy()
expected = np.array([0.0])
bound = np.array([4.73e-38])
right = (abs(actual - expected) <= bound) | (actual == expected) | (np.isnan(actual) & np.isnan(expected))
np.set_printoptions(floatmode='unique')
print('expected:', expected)
print('actual:  ', actual)
raise SystemExit(0 if right.all() else 1)
