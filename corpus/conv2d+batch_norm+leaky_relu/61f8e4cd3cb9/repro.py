# conv2d+batch_norm+leaky_relu dies of an invalid memory access (passes=conv2d_bias_bn_onednn_fuse_pass, passes=conv_activation_onednn_fuse_pass, weights), after conv_activation_onednn_fuse_pass
# Found by fuzzops on paddle/passes 3.3.1. Exits with 0 once the bug is gone.
import signal
import numpy as np
import paddle
import paddle.nn.functional as F
from paddle.nn.initializer import Constant
from paddle.pir.core import create_parameter
from paddle.static import Executor, Program, Scope, data, program_guard

def program(x0, x1, x2, x3, x4, x5, x6):
    t0 = F.conv2d(x0, x1, x2, (1, 1), (0, 0), (1, 1), 1)
    t1, t2, t3 = (F.batch_norm(t0, x3, x4, x5, x6, False, 0.9, 1e-05), x3, x4)
    t4 = F.leaky_relu(t1, 0.01)
    return (t4,)

paddle.set_device('cpu')
signal.signal(signal.SIGABRT, signal.SIG_DFL)  # A handler may hang on a damaged heap.
print('expected: [1.999995]')
print('actual, when found: the process ends with SIGSEGV', flush=True)
x0 = paddle.to_tensor(np.array([[[[1.0]]]], 'float32'))
x1 = paddle.to_tensor(np.array([[[[1.0]]]], 'float32'))
x2 = paddle.to_tensor(np.array([1.0], 'float32'))
x3 = paddle.to_tensor(np.array([1.0], 'float32'))
x4 = paddle.to_tensor(np.array([1.0], 'float32'))
x5 = paddle.to_tensor(np.array([1.0], 'float32'))
x6 = paddle.to_tensor(np.array([1.0], 'float32'))
with paddle.pir_utils.IrGuard(), program_guard(Program()):
    Executor().run(fetch_list=[paddle.ones([1])])  # It registers the oneDNN ops.
feed = {'x0': x0, 'x1': x1, 'x3': x3, 'x4': x4, 'x5': x5, 'x6': x6}
feed = {name: tensor.numpy() for name, tensor in feed.items()}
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
for name in ['conv2d_bias_bn_onednn_fuse_pass', 'conv_activation_onednn_fuse_pass']:
    manager = paddle.pir.PassManager(opt_level=4)
    manager.add_pass(name, {'__param_scope__': scope})
    manager.run(main)
with paddle.pir_utils.IrGuard():
    arrays = Executor().run(main, feed, [], scope=scope)
result = [paddle.to_tensor(array) for array in arrays]
print('actual:', result[0].numpy())
