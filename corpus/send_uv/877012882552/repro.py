# send_uv gives a wrong gradient for x (message_op=div, NaN in x)
# Found by fuzzops on paddle 3.3.1. Exits with 0 once the bug is gone.
import numpy as np
import paddle

paddle.set_device('cpu')
x = paddle.to_tensor(np.array([[np.nan]], 'float32')).detach()
x.stop_gradient = False
other = paddle.to_tensor(np.array([[1e-08]], 'float32')).detach()
other.stop_gradient = False
src_index = paddle.to_tensor(np.array([0], 'int64'))
dst_index = paddle.to_tensor(np.array([0], 'int64'))
result = paddle.geometric.send_uv(x, other, src_index, dst_index, 'div')
upstream = paddle.to_tensor(np.array([[1.0]], 'float32'))
gradients = paddle.grad(result, [x, other], upstream, allow_unused=True)
actual = np.zeros((1, 1)) if gradients[0] is None else gradients[0].numpy()
expected = np.array([[100000000.60774711]])
bound = np.array([[24.0]])
right = (abs(actual - expected) <= bound) | (actual == expected) | (np.isnan(actual) & np.isnan(expected))
np.set_printoptions(floatmode='unique')
print('expected:', expected)
print('actual:  ', actual)
raise SystemExit(0 if right.all() else 1)
