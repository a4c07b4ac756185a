# scatter_reduce gives a wrong gradient for src (include_self, reduce=amax)
# Found by fuzzops on paddle 3.3.1. Exits with 0 once the bug is gone.
import numpy as np
import paddle

paddle.set_device('cpu')
x = paddle.to_tensor(np.array([12.0], 'float32'))
index = paddle.to_tensor(np.array([0], 'int64'))
src = paddle.to_tensor(np.array([12.0], 'float32')).detach()
src.stop_gradient = False
result = paddle.scatter_reduce(x, 0, index, src, 'amax', include_self=False)
upstream = paddle.to_tensor(np.array([1.0], 'float32'))
gradients = paddle.grad(result, [src], upstream, allow_unused=True)
actual = np.zeros((1,)) if gradients[0] is None else gradients[0].numpy()
expected = np.array([1.0])
bound = np.array([3.59e-07])
right = (abs(actual - expected) <= bound) | (actual == expected) | (np.isnan(actual) & np.isnan(expected))
np.set_printoptions(floatmode='unique')
print('expected:', expected)
print('actual:  ', actual)
raise SystemExit(0 if right.all() else 1)
