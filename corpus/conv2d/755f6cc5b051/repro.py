# conv2d raises ValueError (an empty tensor, bias, passes=conv2d_bias_fuse_pass, weights), after conv2d_bias_fuse_pass
# Found by fuzzops on paddle/passes 3.3.1. Exits with 0 once the bug is gone.
import numpy as np
import paddle
import paddle.nn.functional as F
from paddle.nn.initializer import Constant
from paddle.pir.core import create_parameter
from paddle.static import Executor, Program, Scope, data, program_guard

def program(x, weight, bias):
    return (F.conv2d(x, weight, bias, (1, 1), (0, 0), (1, 1), 1),)

paddle.set_device('cpu')
print('expected: an empty float32 tensor of shape (0, 1, 1, 1)')
print("actual, when found: ValueError: InvalidArgumentError: The input tensor's layout should be ONEDNN, but got NCHW.", flush=True)
x = paddle.to_tensor(np.zeros((0, 1, 1, 1), 'float32'))
weight = paddle.to_tensor(np.array([[[[1.0]]]], 'float32'))
bias = paddle.to_tensor(np.array([1.0], 'float32'))
with paddle.pir_utils.IrGuard(), program_guard(Program()):
    Executor().run(fetch_list=[paddle.ones([1])])  # It registers the oneDNN ops.
feed = {'x': x.numpy(), 'weight': weight.numpy()}
parameters = {'bias': bias.numpy()}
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
for name in ['conv2d_bias_fuse_pass']:
    manager = paddle.pir.PassManager(opt_level=4)
    manager.add_pass(name, {'__param_scope__': scope})
    manager.run(main)
with paddle.pir_utils.IrGuard():
    arrays = Executor().run(main, feed, [], scope=scope)
result = [paddle.to_tensor(array) for array in arrays]
print('actual:', result[0].numpy())
