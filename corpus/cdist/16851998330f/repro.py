# cdist gives a wrong gradient for other (an empty tensor, compute_mode=use_mm_for_euclid_dist, infinity)
# Found by fuzzops on paddle 3.3.1. Exits with 0 once the bug is gone.
import numpy as np
import paddle

paddle.set_device('cpu')
x = paddle.to_tensor(np.zeros((0, 1, 1), 'float32')).detach()
x.stop_gradient = False
other = paddle.to_tensor(np.array([[np.inf]], 'float32')).detach()
other.stop_gradient = False
result = paddle.cdist(x, other, 2.0, 'use_mm_for_euclid_dist')
upstream = paddle.to_tensor(np.zeros((0, 1, 1), 'float32'))
gradients = paddle.grad(result, [x, other], upstream, allow_unused=True)
actual = np.zeros((1, 1)) if gradients[1] is None else gradients[1].numpy()
expected = np.array([[0.0]])
right = (actual == expected) | (np.isnan(actual) & np.isnan(expected))
np.set_printoptions(floatmode='unique')
print('expected:', expected)
print('actual:  ', actual)
raise SystemExit(0 if right.all() else 1)
