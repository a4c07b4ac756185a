# segment_reduce gives a wrong result (NaN, reduce=min)
# Found by fuzzops on paddle 3.3.1. Exits with 0 once the bug is gone.
import numpy as np
import paddle

paddle.set_device('cpu')
x = paddle.to_tensor(np.array([np.nan, 1.0], 'float32'))
result = paddle.geometric.segment_min(x, paddle.to_tensor(np.repeat(np.arange(1), (2,))))
actual = result.numpy()
expected = np.array([np.nan])
right = (actual == expected) | (np.isnan(actual) & np.isnan(expected))
np.set_printoptions(floatmode='unique')
print('expected:', expected)
print('actual:  ', actual)
raise SystemExit(0 if right.all() else 1)
