# trapezoid raises ValueError (points)
# Found by fuzzops on paddle/static 3.3.1. Exits with 0 once the bug is gone.
import numpy as np
import paddle
from paddle.static import Executor, Program, Scope, data, program_guard

def program(x, points):
    return (paddle.trapezoid(x, points, None, -1),)

paddle.set_device('cpu')
print('expected: [0.0, 0.0]')
print('actual, when found: ValueError: InvalidArgumentError: Broadcast dimension mismatch. Operands could not be broadcast together with the shape of X = [0, 1] and the shape of Y = [2, 0]. Received [0] in X is not equal to [2] in Y at i:0.', flush=True)
x = paddle.to_tensor(np.array([[1.0], [1.0]], 'float32'))
points = paddle.to_tensor(np.array([[1.0], [1.0]], 'float32'))
feed = {'x': x.numpy(), 'points': points.numpy()}
main, scope = Program(), Scope()
with paddle.pir_utils.IrGuard(), program_guard(main, Program()):
    symbols = {name: data(name, a.shape, a.dtype) for name, a in feed.items()}
    fetches = list(program(**symbols))
    arrays = Executor().run(main, feed, fetches, scope=scope)
result = [paddle.to_tensor(array) for array in arrays]
print('actual:', result[0].numpy())
