# send_uv gives a wrong result (message_op=div, small values)
# Found by fuzzops on paddle 3.3.1. Exits with 0 once the bug is gone.
import numpy as np
import paddle

paddle.set_device('cpu')
x = paddle.to_tensor(np.array([[1.0]], 'float32'))
other = paddle.to_tensor(np.array([[2e-15]], 'float32'))
src_index = paddle.to_tensor(np.array([0], 'int64'))
dst_index = paddle.to_tensor(np.array([0], 'int64'))
result = paddle.geometric.send_uv(x, other, src_index, dst_index, 'div')
actual = result.numpy()
expected = np.array([[499999998186253.1]])
bound = np.array([[120000000.0]])
right = (abs(actual - expected) <= bound) | (actual == expected) | (np.isnan(actual) & np.isnan(expected))
np.set_printoptions(floatmode='unique')
print('expected:', expected)
print('actual:  ', actual)
raise SystemExit(0 if right.all() else 1)
