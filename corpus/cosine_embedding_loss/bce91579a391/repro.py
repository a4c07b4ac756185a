# cosine_embedding_loss gives a wrong gradient for x (float64, reduction=mean)
# Found by fuzzops on paddle 3.3.1. Exits with 0 once the bug is gone.
import numpy as np
import paddle
import paddle.nn.functional as F

paddle.set_device('cpu')
x = paddle.to_tensor(np.array([[1.0], [1.0]], 'float64')).detach()
x.stop_gradient = False
other = paddle.to_tensor(np.array([[0.0], [1.0]], 'float64'))
target = paddle.to_tensor(np.array([1.0, 1.0], 'float64'))
result = F.cosine_embedding_loss(x, other, target, 0.0, 'mean')
upstream = paddle.to_tensor(np.array(1.0, 'float64'))
gradients = paddle.grad(result, [x], upstream, allow_unused=True)
actual = np.zeros((2, 1)) if gradients[0] is None else gradients[0].numpy()
actual = actual.reshape(-1)[[1]]
expected = np.array([0.0])
bound = np.array([8.87e-15])
right = (abs(actual - expected) <= bound) | (actual == expected) | (np.isnan(actual) & np.isnan(expected))
np.set_printoptions(floatmode='unique')
print('expected:', expected)
print('actual:  ', actual)
raise SystemExit(0 if right.all() else 1)
