# matmul+matmul+matmul raises ValueError (passes=horizontal_fuse_pass), after horizontal_fuse_pass
# Found by fuzzops on paddle/passes 3.3.1. Exits with 0 once the bug is gone.
import numpy as np
import paddle
from paddle.static import Executor, Program, Scope, data, program_guard

def program(x0, x1, x2, x3):
    t0 = paddle.matmul(x0, x1, False, False)
    t1 = paddle.matmul(x0, x2, False, False)
    t2 = paddle.matmul(x0, x3, False, False)
    return (t0, t1, t2)

paddle.set_device('cpu')
print('expected: [1.0]')
print('actual, when found: ValueError: (InvalidArgument) Not found key in IRMapping.', flush=True)
x0 = paddle.to_tensor(np.array([1.0], 'float32'))
x1 = paddle.to_tensor(np.array([[1.0]], 'float32'))
x2 = paddle.to_tensor(np.array([[1.0]], 'float32'))
x3 = paddle.to_tensor(np.array([[1.0]], 'float32'))
with paddle.pir_utils.IrGuard(), program_guard(Program()):
    Executor().run(fetch_list=[paddle.ones([1])])  # It registers the oneDNN ops.
feed = {'x0': x0, 'x1': x1, 'x2': x2, 'x3': x3}
feed = {name: tensor.numpy() for name, tensor in feed.items()}
main, scope = Program(), Scope()
with paddle.pir_utils.IrGuard(), program_guard(main, Program()):
    symbols = {name: data(name, a.shape, a.dtype) for name, a in feed.items()}
    fetches = list(program(**symbols))
    for number, fetched in enumerate(fetches):
        paddle._pir_ops.fetch(fetched, f'fetch{number}', number).persistable = True
for name in ['horizontal_fuse_pass']:
    manager = paddle.pir.PassManager(opt_level=4)
    manager.add_pass(name, {'__param_scope__': scope})
    manager.run(main)
with paddle.pir_utils.IrGuard():
    arrays = Executor().run(main, feed, [], scope=scope)
result = [paddle.to_tensor(array) for array in arrays]
print('actual:', result[0].numpy())
