# multilabel_margin_loss raises ValueError (dynamic shapes)
# Found by fuzzops on paddle/static 3.3.1. Exits with 0 once the bug is gone.
import numpy as np
import paddle
import paddle.nn.functional as F
from paddle.static import Executor, Program, Scope, data, program_guard

def program(x, target):
    return (F.multi_label_margin_loss(x, target, 'none'),)

paddle.set_device('cpu')
print('expected: [0.0]')
print("actual, when found: ValueError: All elements in ``shape`` must be positive when it's a list or tuple", flush=True)
x = paddle.to_tensor(np.array([[1.0]], 'float32'))
target = paddle.to_tensor(np.array([[0]], 'int64'))
first_x = paddle.to_tensor(np.array([[1.0], [1.0]], 'float32'))
first_target = paddle.to_tensor(np.array([[0], [0]], 'int64'))
feed = {'x': x.numpy(), 'target': target.numpy()}
first_feed = feed | {'x': first_x.numpy(), 'target': first_target.numpy()}
shapes = {'x': [-1, 1], 'target': [-1, 1]}
main, scope = Program(), Scope()
with paddle.pir_utils.IrGuard(), program_guard(main, Program()):
    symbols = {name: data(name, shapes.get(name, a.shape), a.dtype) for name, a in feed.items()}
    fetches = list(program(**symbols))
    executor = Executor()
    executor.run(main, first_feed, fetches, scope=scope)
    arrays = executor.run(main, feed, fetches, scope=scope)
result = [paddle.to_tensor(array) for array in arrays]
print('actual:', result[0].numpy())
