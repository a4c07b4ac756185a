# linear raises SystemError (bias, float64, passes=matmul_elementwise_add_fuse_pass), after matmul_elementwise_add_fuse_pass
# Found by fuzzops on paddle/passes 3.3.1. Exits with 0 once the bug is gone.
import numpy as np
import paddle
import paddle.nn.functional as F
from paddle.static import Executor, Program, Scope, data, program_guard

def program(x, weight, bias):
    return (F.linear(x, weight.T, bias),)

paddle.set_device('cpu')
print('expected: [2.0]')
print('actual, when found: SystemError: (Fatal) Ctx should have corresponding OpInfo pd_op.fused_matmul (at /paddle/paddle/fluid/pir/transforms/pd_op_to_kernel_pass.cc:3505)', flush=True)
x = paddle.to_tensor(np.array([1.0], 'float64'))
weight = paddle.to_tensor(np.array([[1.0]], 'float64'))
bias = paddle.to_tensor(np.array([1.0], 'float64'))
with paddle.pir_utils.IrGuard(), program_guard(Program()):
    Executor().run(fetch_list=[paddle.ones([1])])  # It registers the oneDNN ops.
feed = {'x': x.numpy(), 'weight': weight.numpy(), 'bias': bias.numpy()}
main, scope = Program(), Scope()
with paddle.pir_utils.IrGuard(), program_guard(main, Program()):
    symbols = {name: data(name, a.shape, a.dtype) for name, a in feed.items()}
    fetches = list(program(**symbols))
    for number, fetched in enumerate(fetches):
        paddle._pir_ops.fetch(fetched, f'fetch{number}', number).persistable = True
for name in ['matmul_elementwise_add_fuse_pass']:
    manager = paddle.pir.PassManager(opt_level=4)
    manager.add_pass(name, {'__param_scope__': scope})
    manager.run(main)
with paddle.pir_utils.IrGuard():
    arrays = Executor().run(main, feed, [], scope=scope)
result = [paddle.to_tensor(array) for array in arrays]
print('actual:', result[0].numpy())
