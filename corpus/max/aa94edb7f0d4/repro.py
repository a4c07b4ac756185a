# max raises TypeError (dim)
# Found by fuzzops on paddle/static 3.3.1. Exits with 0 once the bug is gone.
import numpy as np
import paddle
from paddle.static import Executor, Program, Scope, data, program_guard

def program(x):
    return tuple(paddle.compat.max(x, 0, False))

paddle.set_device('cpu')
print('expected: 1.0')
print('actual, when found: TypeError: (InvalidType) Check data type error for op: max_with_index, input: x, x.dtype: float32, and expected_dtype:  (at /paddle/paddle/fluid/pir/dialect/operator/utils/utils.cc:324)', flush=True)
x = paddle.to_tensor(np.array([1.0], 'float32'))
feed = {'x': x.numpy()}
main, scope = Program(), Scope()
with paddle.pir_utils.IrGuard(), program_guard(main, Program()):
    symbols = {name: data(name, a.shape, a.dtype) for name, a in feed.items()}
    fetches = list(program(**symbols))
    arrays = Executor().run(main, feed, fetches, scope=scope)
result = [paddle.to_tensor(array) for array in arrays]
print('actual:', result[0].numpy())
