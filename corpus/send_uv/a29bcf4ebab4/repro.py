# send_uv raises ValueError (dynamic shapes)
# Found by fuzzops on paddle/static 3.3.1. Exits with 0 once the bug is gone.
import numpy as np
import paddle
from paddle.static import Executor, Program, Scope, data, program_guard

def program(x, other, src_index, dst_index):
    return (paddle.geometric.send_uv(x, other, src_index, dst_index, 'add'),)

paddle.set_device('cpu')
print('expected: [[2.0], [2.0], [2.0], [2.0], [2.0]]')
print('actual, when found: ValueError: (InvalidArgument) Src_index and Dst_index should have the same shape.', flush=True)
x = paddle.to_tensor(np.array([[1.0]], 'float32'))
other = paddle.to_tensor(np.array([[1.0]], 'float32'))
src_index = paddle.to_tensor(np.array([0, 0, 0, 0, 0], 'int64'))
dst_index = paddle.to_tensor(np.array([0, 0, 0, 0, 0], 'int64'))
feed = {'x': x, 'other': other, 'src_index': src_index, 'dst_index': dst_index}
feed = {name: tensor.numpy() for name, tensor in feed.items()}
shapes = {'dst_index': [-1]}
main, scope = Program(), Scope()
with paddle.pir_utils.IrGuard(), program_guard(main, Program()):
    symbols = {name: data(name, shapes.get(name, a.shape), a.dtype) for name, a in feed.items()}
    fetches = list(program(**symbols))
    arrays = Executor().run(main, feed, fetches, scope=scope)
result = [paddle.to_tensor(array) for array in arrays]
print('actual:', result[0].numpy())
