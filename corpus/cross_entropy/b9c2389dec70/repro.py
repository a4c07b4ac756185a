# cross_entropy gives a wrong gradient for x (ignore_index, label_smoothing, reduction=mean, target)
# Found by fuzzops on paddle 3.3.1. Exits with 0 once the bug is gone.
import numpy as np
import paddle
import paddle.nn.functional as F

paddle.set_device('cpu')
x = paddle.to_tensor(np.array([[1.0, 1.0]], 'float32')).detach()
x.stop_gradient = False
target = paddle.to_tensor(np.array([1], 'int64'))
result = F.cross_entropy(x, target, None, 1, 'mean', axis=-1, label_smoothing=0.1)
upstream = paddle.to_tensor(np.array(1.0, 'float32'))
gradients = paddle.grad(result, [x], upstream, allow_unused=True)
actual = np.zeros((1, 2)) if gradients[0] is None else gradients[0].numpy()
expected = np.array([[-0.0, -0.0]])
bound = np.array([[4.49e-37, 4.49e-37]])
right = (abs(actual - expected) <= bound) | (actual == expected) | (np.isnan(actual) & np.isnan(expected))
np.set_printoptions(floatmode='unique')
print('expected:', expected)
print('actual:  ', actual)
raise SystemExit(0 if right.all() else 1)
