# conv3d+add raises RuntimeError (passes=conv3d_bias_fuse_pass, rank 5+, weights), after conv3d_bias_fuse_pass
# Found by fuzzops on paddle/passes 3.3.1. Exits with 0 once the bug is gone.
import numpy as np
import paddle
import paddle.nn.functional as F
from paddle.nn.initializer import Constant
from paddle.pir.core import create_parameter
from paddle.static import Executor, Program, Scope, data, program_guard

def program(x0, x1, x2):
    t0 = F.conv3d(x0, x1, None, (1, 1, 1), (0, 0, 0), (1, 1, 1), 1)
    t1 = paddle.add(t0, x2)
    return (t1,)

paddle.set_device('cpu')
print('expected: [2.0, 2.0]')
print('actual, when found: RuntimeError: std::exception', flush=True)
x0 = paddle.to_tensor(np.array([[[[[1.0]]]]], 'float32'))
x1 = paddle.to_tensor(np.array([[[[[1.0]]]], [[[[1.0]]]]], 'float32'))
x2 = paddle.to_tensor(np.array([1.0], 'float32'))
with paddle.pir_utils.IrGuard(), program_guard(Program()):
    Executor().run(fetch_list=[paddle.ones([1])])  # It registers the oneDNN ops.
feed = {'x0': x0.numpy(), 'x1': x1.numpy()}
parameters = {'x2': x2.numpy()}
main, scope = Program(), Scope()
with paddle.pir_utils.IrGuard(), program_guard(main, Program()):
    symbols = {name: data(name, a.shape, a.dtype) for name, a in feed.items()}
    for name, a in parameters.items():
        symbols[name] = create_parameter(a.dtype, a.shape, name, initializer=Constant())
        symbols[name].stop_gradient = True
        scope.var(name).get_tensor().set(a, paddle.CPUPlace())
    fetches = list(program(**symbols))
    for number, fetched in enumerate(fetches):
        paddle._pir_ops.fetch(fetched, f'fetch{number}', number).persistable = True
for name in ['conv3d_bias_fuse_pass']:
    manager = paddle.pir.PassManager(opt_level=4)
    manager.add_pass(name, {'__param_scope__': scope})
    manager.run(main)
with paddle.pir_utils.IrGuard():
    arrays = Executor().run(main, feed, [], scope=scope)
result = [paddle.to_tensor(array) for array in arrays]
print('actual:', result[0].numpy())
