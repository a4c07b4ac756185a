# getitem raises TypeError (... in key, a tensor in key)
# Found by fuzzops on paddle/static 3.3.1. Exits with 0 once the bug is gone.
import numpy as np
import paddle
from paddle.static import Executor, Program, Scope, data, program_guard

def program(x, key_0):
    return (x[key_0, ...],)

paddle.set_device('cpu')
print('expected: [1.0]')
print('actual, when found: TypeError: (InvalidType) full(): argument (position 2) must be double, but got ellipsis (at /paddle/paddle/fluid/pybind/op_function_common.cc:428)', flush=True)
x = paddle.to_tensor(np.array([1.0], 'float32'))
key_0 = paddle.to_tensor(np.array([0], 'int64'))
feed = {'x': x.numpy(), 'key_0': key_0.numpy()}
main, scope = Program(), Scope()
with paddle.pir_utils.IrGuard(), program_guard(main, Program()):
    symbols = {name: data(name, a.shape, a.dtype) for name, a in feed.items()}
    fetches = list(program(**symbols))
    arrays = Executor().run(main, feed, fetches, scope=scope)
result = [paddle.to_tensor(array) for array in arrays]
print('actual:', result[0].numpy())
