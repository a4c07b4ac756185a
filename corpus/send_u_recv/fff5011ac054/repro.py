# send_u_recv gives a wrong result (NaN, reduce_op=max)
# Found by fuzzops on paddle 3.3.1. Exits with 0 once the bug is gone.
import numpy as np
import paddle

paddle.set_device('cpu')
x = paddle.to_tensor(np.array([[1.0], [np.nan]], 'float32'))
src_index = paddle.to_tensor(np.array([0, 1], 'int64'))
dst_index = paddle.to_tensor(np.array([0, 0], 'int64'))
result = paddle.geometric.send_u_recv(x, src_index, dst_index, 'max', None)
actual = result.numpy()
expected = np.array([[np.nan], [0.0]])
right = (actual == expected) | (np.isnan(actual) & np.isnan(expected))
np.set_printoptions(floatmode='unique')
print('expected:', expected)
print('actual:  ', actual)
raise SystemExit(0 if right.all() else 1)
