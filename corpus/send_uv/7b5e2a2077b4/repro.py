# send_uv gives a wrong result (float64, message_op=div, small values)
# Found by fuzzops on paddle 3.3.1. Exits with 0 once the bug is gone.
import numpy as np
import paddle

paddle.set_device('cpu')
x = paddle.to_tensor(np.array([[1.0]], 'float64'))
other = paddle.to_tensor(np.array([[1e-08]], 'float64'))
src_index = paddle.to_tensor(np.array([0], 'int64'))
dst_index = paddle.to_tensor(np.array([0], 'int64'))
result = paddle.geometric.send_uv(x, other, src_index, dst_index, 'div')
actual = result.numpy()
expected = np.array([[100000000.0]])
bound = np.array([[4.67e-08]])
right = (abs(actual - expected) <= bound) | (actual == expected) | (np.isnan(actual) & np.isnan(expected))
np.set_printoptions(floatmode='unique')
print('expected:', expected)
print('actual:  ', actual)
raise SystemExit(0 if right.all() else 1)
