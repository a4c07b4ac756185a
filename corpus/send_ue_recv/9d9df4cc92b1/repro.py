# send_ue_recv gives a wrong gradient for x (message_op=div)
# Found by fuzzops on paddle 3.3.1. Exits with 0 once the bug is gone.
import numpy as np
import paddle

paddle.set_device('cpu')
x = paddle.to_tensor(np.array([[0.0]], 'float32')).detach()
x.stop_gradient = False
edges = paddle.to_tensor(np.array([[1e-08]], 'float32')).detach()
edges.stop_gradient = False
src_index = paddle.to_tensor(np.array([0], 'int64'))
dst_index = paddle.to_tensor(np.array([0], 'int64'))
result = paddle.geometric.send_ue_recv(x, edges, src_index, dst_index, 'div', 'sum', None)
upstream = paddle.to_tensor(np.array([[1.0]], 'float32'))
gradients = paddle.grad(result, [x, edges], upstream, allow_unused=True)
actual = np.zeros((1, 1)) if gradients[0] is None else gradients[0].numpy()
expected = np.array([[100000000.60774711]])
bound = np.array([[24.0]])
right = (abs(actual - expected) <= bound) | (actual == expected) | (np.isnan(actual) & np.isnan(expected))
np.set_printoptions(floatmode='unique')
print('expected:', expected)
print('actual:  ', actual)
raise SystemExit(0 if right.all() else 1)
