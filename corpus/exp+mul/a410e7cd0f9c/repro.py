# exp+mul raises TypeError (integers)
# Found by fuzzops on paddle/static 3.3.1. Exits with 0 once the bug is gone.
import numpy as np
import paddle
from paddle.static import Executor, Program, Scope, data, program_guard

def program(x0, x1):
    t0 = paddle.exp(x0)
    t1 = paddle.multiply(x1, t0)
    return (t1,)

paddle.set_device('cpu')
print('expected: [2.7182817]')
print('actual, when found: TypeError: (InvalidType) Type promotion only support calculations between floating-point numbers and between complex and real numbers. But got different data type x: float32, y: int32. (at /paddle/paddle/phi/common/type_promotion.h:220)', flush=True)
x0 = paddle.to_tensor(np.array([1], 'int32'))
x1 = paddle.to_tensor(np.array([1.0], 'float32'))
feed = {'x0': x0.numpy(), 'x1': x1.numpy()}
main, scope = Program(), Scope()
with paddle.pir_utils.IrGuard(), program_guard(main, Program()):
    symbols = {name: data(name, a.shape, a.dtype) for name, a in feed.items()}
    fetches = list(program(**symbols))
    arrays = Executor().run(main, feed, fetches, scope=scope)
result = [paddle.to_tensor(array) for array in arrays]
print('actual:', result[0].numpy())
