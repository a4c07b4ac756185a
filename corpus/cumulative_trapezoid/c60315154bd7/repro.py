# cumulative_trapezoid gives a result of the wrong shape
# Found by fuzzops on paddle/static 3.3.1. Exits with 0 once the bug is gone.
import numpy as np
import paddle
from paddle.static import Executor, Program, Scope, data, program_guard

def program(x):
    return (paddle.cumulative_trapezoid(x, None, 1, -1),)

paddle.set_device('cpu')
x = paddle.to_tensor(np.array([[1.0]], 'float32'))
feed = {'x': x.numpy()}
main, scope = Program(), Scope()
with paddle.pir_utils.IrGuard(), program_guard(main, Program()):
    symbols = {name: data(name, a.shape, a.dtype) for name, a in feed.items()}
    fetches = list(program(**symbols))
    arrays = Executor().run(main, feed, fetches, scope=scope)
result = [paddle.to_tensor(array) for array in arrays]
actual = (str(result[0].dtype).removeprefix('paddle.'), tuple(result[0].shape))
expected = ('float32', (1, 0))
print('expected:', expected)
print('actual:  ', actual)
raise SystemExit(0 if actual == expected else 1)
