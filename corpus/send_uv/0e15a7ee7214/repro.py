# send_uv gives a wrong gradient for other (message_op=div, NaN in other)
# Found by fuzzops on paddle 3.3.1. Exits with 0 once the bug is gone.
import numpy as np
import paddle

paddle.set_device('cpu')
x = paddle.to_tensor(np.array([[1.0]], 'float32')).detach()
x.stop_gradient = False
other = paddle.to_tensor(np.array([[1.0], [np.nan]], 'float32')).detach()
other.stop_gradient = False
src_index = paddle.to_tensor(np.array([0], 'int64'))
dst_index = paddle.to_tensor(np.array([0], 'int64'))
result = paddle.geometric.send_uv(x, other, src_index, dst_index, 'div')
upstream = paddle.to_tensor(np.array([[1.0]], 'float32'))
gradients = paddle.grad(result, [x, other], upstream, allow_unused=True)
actual = np.zeros((2, 1)) if gradients[1] is None else gradients[1].numpy()
expected = np.array([[-1.0], [0.0]])
bound = np.array([[5.99e-07], [0.0]])
right = (abs(actual - expected) <= bound) | (actual == expected) | (np.isnan(actual) & np.isnan(expected))
np.set_printoptions(floatmode='unique')
print('expected:', expected)
print('actual:  ', actual)
raise SystemExit(0 if right.all() else 1)
