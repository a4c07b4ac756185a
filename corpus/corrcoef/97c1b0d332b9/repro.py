# corrcoef gives a wrong result (dynamic shapes)
# Found by fuzzops on paddle/static 3.3.1. Exits with 0 once the bug is gone.
import numpy as np
import paddle
from paddle.static import Executor, Program, Scope, data, program_guard

def program(x):
    return (paddle.linalg.corrcoef(x),)

paddle.set_device('cpu')
x = paddle.to_tensor(np.array([1.0, 2.0], 'float32'))
feed = {'x': x.numpy()}
shapes = {'x': [-1]}
main, scope = Program(), Scope()
with paddle.pir_utils.IrGuard(), program_guard(main, Program()):
    symbols = {name: data(name, shapes.get(name, a.shape), a.dtype) for name, a in feed.items()}
    fetches = list(program(**symbols))
    arrays = Executor().run(main, feed, fetches, scope=scope)
result = [paddle.to_tensor(array) for array in arrays]
actual = result[0].numpy()
expected = np.array(1.0)
bound = np.array(4.77e-05)
right = (abs(actual - expected) <= bound) | (actual == expected) | (np.isnan(actual) & np.isnan(expected))
np.set_printoptions(floatmode='unique')
print('expected:', expected)
print('actual:  ', actual)
raise SystemExit(0 if right.all() else 1)
