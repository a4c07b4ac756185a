# ctc_loss gives a wrong gradient for x (large values)
# Found by fuzzops on paddle 3.3.1. Exits with 0 once the bug is gone.
import numpy as np
import paddle
import paddle.nn.functional as F

paddle.set_device('cpu')
x = paddle.to_tensor(np.array([[[1.0, 100.0]]], 'float32')).detach()
x.stop_gradient = False
targets = paddle.to_tensor(np.array([[1]], 'int64'))
input_lengths = paddle.to_tensor(np.array([1], 'int64'))
target_lengths = paddle.to_tensor(np.array([1], 'int64'))
result = F.ctc_loss(x, targets.astype('int32'), input_lengths.astype('int64'), target_lengths.astype('int64'), 0, 'none', zero_infinity=False)
upstream = paddle.to_tensor(np.array([1.0], 'float32'))
gradients = paddle.grad(result, [x], upstream, allow_unused=True)
actual = np.zeros((1, 1, 2)) if gradients[0] is None else gradients[0].numpy()
expected = np.array([[[1.0112214926104486e-43, 0.0]]])
bound = np.array([[[6.14e-37, 0.000248]]])
right = (abs(actual - expected) <= bound) | (actual == expected) | (np.isnan(actual) & np.isnan(expected))
np.set_printoptions(floatmode='unique')
print('expected:', expected)
print('actual:  ', actual)
raise SystemExit(0 if right.all() else 1)
