# igammac gives a wrong gradient for other (large values)
# Found by fuzzops on paddle 3.3.1. Exits with 0 once the bug is gone.
import numpy as np
import paddle

paddle.set_device('cpu')
x = paddle.to_tensor(np.array([100.0], 'float32'))
other = paddle.to_tensor(np.array([3.0], 'float32')).detach()
other.stop_gradient = False
result = paddle.gammaincc(x, other)
upstream = paddle.to_tensor(np.array([1.0], 'float32'))
gradients = paddle.grad(result, [other], upstream, allow_unused=True)
actual = np.zeros((1,)) if gradients[0] is None else gradients[0].numpy()
expected = np.array([-9.164676019446685e-111])
bound = np.array([9.45e-38])
right = (abs(actual - expected) <= bound) | (actual == expected) | (np.isnan(actual) & np.isnan(expected))
np.set_printoptions(floatmode='unique')
print('expected:', expected)
print('actual:  ', actual)
raise SystemExit(0 if right.all() else 1)
