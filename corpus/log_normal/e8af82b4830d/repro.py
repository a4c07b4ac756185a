# log_normal raises AssertionError
# Found by fuzzops on paddle/static 3.3.1. Exits with 0 once the bug is gone.
import numpy as np
import paddle
from paddle.static import Executor, Program, Scope, data, program_guard

def program(x):
    return (paddle.empty_like(x).log_normal_(1.0, 2.0),)

paddle.set_device('cpu')
print('expected: a result')
print("actual, when found: AssertionError: We only support 'log_normal_()' in dynamic graph mode, please call 'paddle.disable_static()' to enter dynamic graph mode.", flush=True)
x = paddle.to_tensor(np.array([1.0], 'float32'))
feed = {'x': x.numpy()}
main, scope = Program(), Scope()
with paddle.pir_utils.IrGuard(), program_guard(main, Program()):
    symbols = {name: data(name, a.shape, a.dtype) for name, a in feed.items()}
    fetches = list(program(**symbols))
    arrays = Executor().run(main, feed, fetches, scope=scope)
result = [paddle.to_tensor(array) for array in arrays]
print('actual:', result[0].numpy())
