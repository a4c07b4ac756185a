# cross_entropy gives a wrong gradient for x (probabilities, reduction=mean, weight)
# Found by fuzzops on paddle 3.3.1. Exits with 0 once the bug is gone.
import numpy as np
import paddle
import paddle.nn.functional as F

paddle.set_device('cpu')
x = paddle.to_tensor(np.array([[[1.0, 1.0], [1.0, 1.0]]], 'float32')).detach()
x.stop_gradient = False
probabilities = paddle.to_tensor(np.array([[[0.5070724, 0.26561058], [0.49292758, 0.7343894]]], 'float32'))
weight = paddle.to_tensor(np.array([1.0, 1.0], 'float32'))
result = F.cross_entropy(x, probabilities, weight, -100, 'mean', axis=1, label_smoothing=0.0, soft_label=True)
upstream = paddle.to_tensor(np.array(1.0, 'float32'))
gradients = paddle.grad(result, [x], upstream, allow_unused=True)
actual = np.zeros((1, 2, 2)) if gradients[0] is None else gradients[0].numpy()
expected = np.array([[[-0.003536201960799067, 0.11719471390835515], [0.003536201960799067, -0.11719471390835515]]])
bound = np.array([[[1.76e-06, 1.57e-06], [1.75e-06, 2.07e-06]]])
right = (abs(actual - expected) <= bound) | (actual == expected) | (np.isnan(actual) & np.isnan(expected))
np.set_printoptions(floatmode='unique')
print('expected:', expected)
print('actual:  ', actual)
raise SystemExit(0 if right.all() else 1)
