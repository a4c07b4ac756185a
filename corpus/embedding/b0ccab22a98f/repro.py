# embedding raises TypeError (max_norm)
# Found by fuzzops on paddle/static 3.3.1. Exits with 0 once the bug is gone.
import numpy as np
import paddle
import paddle.nn.functional as F
from paddle.static import Executor, Program, Scope, data, program_guard

def program(x, weight):
    return (F.embedding(x, weight.clone(), None, 1.0, 2.0, scale_grad_by_freq=False),)

paddle.set_device('cpu')
print('expected: [[1.0]]')
print("actual, when found: TypeError: bool(Tensor) is not supported in static graph mode. Because it's value is not available during the static mode.", flush=True)
x = paddle.to_tensor(np.array([0], 'int64'))
weight = paddle.to_tensor(np.array([[1.0]], 'float32'))
feed = {'x': x.numpy(), 'weight': weight.numpy()}
main, scope = Program(), Scope()
with paddle.pir_utils.IrGuard(), program_guard(main, Program()):
    symbols = {name: data(name, a.shape, a.dtype) for name, a in feed.items()}
    fetches = list(program(**symbols))
    arrays = Executor().run(main, feed, fetches, scope=scope)
result = [paddle.to_tensor(array) for array in arrays]
print('actual:', result[0].numpy())
