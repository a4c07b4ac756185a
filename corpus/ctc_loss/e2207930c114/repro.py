# ctc_loss gives a wrong result
# Found by fuzzops on paddle 3.3.1. Exits with 0 once the bug is gone.
import numpy as np
import paddle
import paddle.nn.functional as F

paddle.set_device('cpu')
x = paddle.to_tensor(np.array([[[1.0, 1.0], [1.0, 1.0]]], 'float32'))
targets = paddle.to_tensor(np.array([[1], [0]], 'int64'))
input_lengths = paddle.to_tensor(np.array([0, 0], 'int64'))
target_lengths = paddle.to_tensor(np.array([1, 0], 'int64'))
result = F.ctc_loss(x, targets.astype('int32'), input_lengths.astype('int64'), target_lengths.astype('int64'), 0, 'none', zero_infinity=False)
actual = result.numpy()
expected = np.array([np.inf, -0.0])
right = (actual == expected) | (np.isnan(actual) & np.isnan(expected))
np.set_printoptions(floatmode='unique')
print('expected:', expected)
print('actual:  ', actual)
raise SystemExit(0 if right.all() else 1)
