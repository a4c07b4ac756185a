# cross_entropy gives a wrong gradient for probabilities (probabilities)
# Found by fuzzops on paddle 3.3.1. Exits with 0 once the bug is gone.
import numpy as np
import paddle
import paddle.nn.functional as F

paddle.set_device('cpu')
x = paddle.to_tensor(np.array([[1.0, 1.0]], 'float32'))
probabilities = paddle.to_tensor(np.array([[0.5, 0.5]], 'float32')).detach()
probabilities.stop_gradient = False
result = F.cross_entropy(x, probabilities, None, -100, 'none', axis=-1, label_smoothing=0.0, soft_label=True).squeeze(-1)
upstream = paddle.to_tensor(np.array([1.0], 'float32'))
gradients = paddle.grad(result, [probabilities], upstream, allow_unused=True)
actual = np.zeros((1, 2)) if gradients[0] is None else gradients[0].numpy()
expected = np.array([[0.6931471805599453, 0.6931471805599453]])
bound = np.array([[2.23e-06, 2.23e-06]])
right = (abs(actual - expected) <= bound) | (actual == expected) | (np.isnan(actual) & np.isnan(expected))
np.set_printoptions(floatmode='unique')
print('expected:', expected)
print('actual:  ', actual)
raise SystemExit(0 if right.all() else 1)
