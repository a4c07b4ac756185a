# send_ue_recv gives a wrong result (message_op=div, zero)
# Found by fuzzops on paddle 3.3.1. Exits with 0 once the bug is gone.
import numpy as np
import paddle

paddle.set_device('cpu')
x = paddle.to_tensor(np.array([[1.0]], 'float32'))
edges = paddle.to_tensor(np.array([[-0.0]], 'float32'))
src_index = paddle.to_tensor(np.array([0], 'int64'))
dst_index = paddle.to_tensor(np.array([0], 'int64'))
result = paddle.geometric.send_ue_recv(x, edges, src_index, dst_index, 'div', 'sum', None)
actual = result.numpy()
expected = np.array([[-np.inf]])
right = (actual == expected) | (np.isnan(actual) & np.isnan(expected))
np.set_printoptions(floatmode='unique')
print('expected:', expected)
print('actual:  ', actual)
raise SystemExit(0 if right.all() else 1)
