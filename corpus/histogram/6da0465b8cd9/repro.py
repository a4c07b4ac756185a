# histogram raises TypeError
# Found by fuzzops on paddle/static 3.3.1. Exits with 0 once the bug is gone.
import numpy as np
import paddle
from paddle.static import Executor, Program, Scope, data, program_guard

def program(x):
    return (paddle.histogram(x, 100, 0, 0, None, False).astype('float32'), paddle.histogram_bin_edges(x, 100, 0, 0))

paddle.set_device('cpu')
print('expected: a float32 tensor of shape (100,)')
print("actual, when found: TypeError: The type of 'input' in histogram_bin_edges must be <class 'paddle.base.framework.Variable'>, but received <class 'paddle.base.libpaddle.pir.Value'>.", flush=True)
x = paddle.to_tensor(np.array([1.0, 2.0], 'float32'))
feed = {'x': x.numpy()}
main, scope = Program(), Scope()
with paddle.pir_utils.IrGuard(), program_guard(main, Program()):
    symbols = {name: data(name, a.shape, a.dtype) for name, a in feed.items()}
    fetches = list(program(**symbols))
    arrays = Executor().run(main, feed, fetches, scope=scope)
result = [paddle.to_tensor(array) for array in arrays]
print('actual:', result[0].numpy())
