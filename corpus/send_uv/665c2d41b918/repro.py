# send_uv accepts an invalid index
# Found by fuzzops on paddle 3.3.1. Exits with 0 once the bug is gone.
import numpy as np
import paddle

paddle.set_device('cpu')
x = paddle.to_tensor(np.array([[1.0]], 'float32'))
other = paddle.to_tensor(np.array([1.0], 'float32'))
src_index = paddle.to_tensor(np.array([2], 'int64'))
dst_index = paddle.to_tensor(np.array([0], 'int64'))
print('expected: an exception: an index is out of range')
try:
    result = paddle.geometric.send_uv(x, other, src_index, dst_index, 'add')
    print('actual:', repr(result))
except Exception as error:
    print('actual:', repr(error))
else:
    raise SystemExit(1)
