# cov raises TypeError (aweights, correction)
# Found by fuzzops on paddle/static 3.3.1. Exits with 0 once the bug is gone.
import numpy as np
import paddle
from paddle.static import Executor, Program, Scope, data, program_guard

def program(x, aweights):
    return (paddle.linalg.cov(x, True, False, None, aweights),)

paddle.set_device('cpu')
print('expected: 0.0')
print("actual, when found: TypeError: bool(Tensor) is not supported in static graph mode. Because it's value is not available during the static mode.", flush=True)
x = paddle.to_tensor(np.array([1.0], 'float32'))
aweights = paddle.to_tensor(np.array([1.0], 'float32'))
feed = {'x': x.numpy(), 'aweights': aweights.numpy()}
main, scope = Program(), Scope()
with paddle.pir_utils.IrGuard(), program_guard(main, Program()):
    symbols = {name: data(name, a.shape, a.dtype) for name, a in feed.items()}
    fetches = list(program(**symbols))
    arrays = Executor().run(main, feed, fetches, scope=scope)
result = [paddle.to_tensor(array) for array in arrays]
print('actual:', result[0].numpy())
