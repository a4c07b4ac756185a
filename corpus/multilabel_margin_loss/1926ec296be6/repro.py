# multilabel_margin_loss gives a wrong result (float64)
# Found by fuzzops on paddle/static 3.3.1. Exits with 0 once the bug is gone.
import numpy as np
import paddle
import paddle.nn.functional as F
from paddle.static import Executor, Program, Scope, data, program_guard

def program(x, target):
    return (F.multi_label_margin_loss(x, target, 'none'),)

paddle.set_device('cpu')
x = paddle.to_tensor(np.array([[1.0, 1.0, 1.0]], 'float64'))
target = paddle.to_tensor(np.array([[0, 0, 0]], 'int64'))
feed = {'x': x.numpy(), 'target': target.numpy()}
main, scope = Program(), Scope()
with paddle.pir_utils.IrGuard(), program_guard(main, Program()):
    symbols = {name: data(name, a.shape, a.dtype) for name, a in feed.items()}
    fetches = list(program(**symbols))
    arrays = Executor().run(main, feed, fetches, scope=scope)
result = [paddle.to_tensor(array) for array in arrays]
actual = result[0].numpy()
expected = np.array([2.0])
bound = np.array([5.13e-15])
right = (abs(actual - expected) <= bound) | (actual == expected) | (np.isnan(actual) & np.isnan(expected))
np.set_printoptions(floatmode='unique')
print('expected:', expected)
print('actual:  ', actual)
raise SystemExit(0 if right.all() else 1)
