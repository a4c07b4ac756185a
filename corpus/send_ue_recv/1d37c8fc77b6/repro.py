# send_ue_recv raises ValueError in backward
# Found by fuzzops on paddle 3.3.1. Exits with 0 once the bug is gone.
import numpy as np
import paddle

paddle.set_device('cpu')
print('expected: gradients')
print('actual, when found: ValueError: (InvalidArgument) Required tensor shall not be nullptr, but received nullptr.', flush=True)
x = paddle.to_tensor(np.array([[1.0]], 'float32')).detach()
x.stop_gradient = False
edges = paddle.to_tensor(np.array([[1.0]], 'float32'))
src_index = paddle.to_tensor(np.array([0], 'int64'))
dst_index = paddle.to_tensor(np.array([0], 'int64'))
result = paddle.geometric.send_ue_recv(x, edges, src_index, dst_index, 'add', 'sum', None)
upstream = paddle.to_tensor(np.array([[1.0]], 'float32'))
gradients = paddle.grad(result, [x], upstream, allow_unused=True)
print('actual:', [None if g is None else g.numpy() for g in gradients])
