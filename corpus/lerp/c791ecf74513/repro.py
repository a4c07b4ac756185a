# lerp gives a wrong gradient for weight
# Found by fuzzops on paddle 3.3.1. Exits with 0 once the bug is gone.
import numpy as np
import paddle

paddle.set_device('cpu')
x = paddle.to_tensor(np.array([1.0], 'float32'))
end = paddle.to_tensor(np.array([2.0], 'float32'))
weight = paddle.to_tensor(np.array([1.0], 'float32')).detach()
weight.stop_gradient = False
result = paddle.lerp(x, end, weight)
upstream = paddle.to_tensor(np.array([1.0], 'float32'))
gradients = paddle.grad(result, [weight], upstream, allow_unused=True)
actual = np.zeros((1,)) if gradients[0] is None else gradients[0].numpy()
expected = np.array([1.0])
bound = np.array([4.79e-07])
right = (abs(actual - expected) <= bound) | (actual == expected) | (np.isnan(actual) & np.isnan(expected))
np.set_printoptions(floatmode='unique')
print('expected:', expected)
print('actual:  ', actual)
raise SystemExit(0 if right.all() else 1)
