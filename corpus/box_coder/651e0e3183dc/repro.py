# box_coder raises ValueError (8+ elements, dynamic shapes)
# Found by fuzzops on paddle/static 3.3.1. Exits with 0 once the bug is gone.
import numpy as np
import paddle
from paddle.static import Executor, Program, Scope, data, program_guard

def program(x, target):
    return (paddle.vision.ops.box_coder(x, (1.0, 1.0, 1.0, 1.0), target, 'encode_center_size', True, 0),)

paddle.set_device('cpu')
print('expected: a float32 tensor of shape (1, 4, 4)')
print('actual, when found: ValueError: (InvalidArgument) The second dimension of TargetBox in BoxCoder operator is 4. But received dimension is -1', flush=True)
x = paddle.to_tensor(np.full((4, 4), 1.0, 'float32'))
target = paddle.to_tensor(np.array([[1.0, 1.0, 1.0, 1.0]], 'float32'))
feed = {'x': x.numpy(), 'target': target.numpy()}
shapes = {'x': [-1, -1], 'target': [1, -1]}
main, scope = Program(), Scope()
with paddle.pir_utils.IrGuard(), program_guard(main, Program()):
    symbols = {name: data(name, shapes.get(name, a.shape), a.dtype) for name, a in feed.items()}
    fetches = list(program(**symbols))
    arrays = Executor().run(main, feed, fetches, scope=scope)
result = [paddle.to_tensor(array) for array in arrays]
print('actual:', result[0].numpy())
