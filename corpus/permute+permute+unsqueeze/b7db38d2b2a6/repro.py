# permute+permute+unsqueeze dies of an invalid memory access (negative permute dims, passes=operator_unsqueeze_onednn_fuse_pass, passes=remove_redundant_transpose_pass), after operator_unsqueeze_onednn_fuse_pass
# Found by fuzzops on paddle/passes 3.3.1. Exits with 0 once the bug is gone.
import signal
import numpy as np
import paddle
from paddle.static import Executor, Program, Scope, data, program_guard

def program(x0):
    t0 = paddle.transpose(x0, [-1, 0])
    t1 = paddle.transpose(t0, [0, 1])
    t2 = paddle.unsqueeze(t1, 0)
    return (t2,)

paddle.set_device('cpu')
signal.signal(signal.SIGABRT, signal.SIG_DFL)  # A handler may hang on a damaged heap.
print('expected: [1.0]')
print('actual, when found: the process ends with SIGABRT', flush=True)
x0 = paddle.to_tensor(np.array([[1.0]], 'float32'))
with paddle.pir_utils.IrGuard(), program_guard(Program()):
    Executor().run(fetch_list=[paddle.ones([1])])  # It registers the oneDNN ops.
feed = {'x0': x0.numpy()}
main, scope = Program(), Scope()
with paddle.pir_utils.IrGuard(), program_guard(main, Program()):
    symbols = {name: data(name, a.shape, a.dtype) for name, a in feed.items()}
    fetches = list(program(**symbols))
    for number, fetched in enumerate(fetches):
        paddle._pir_ops.fetch(fetched, f'fetch{number}', number).persistable = True
for name in ['remove_redundant_transpose_pass', 'operator_unsqueeze_onednn_fuse_pass']:
    manager = paddle.pir.PassManager(opt_level=4)
    manager.add_pass(name, {'__param_scope__': scope})
    manager.run(main)
with paddle.pir_utils.IrGuard():
    arrays = Executor().run(main, feed, [], scope=scope)
result = [paddle.to_tensor(array) for array in arrays]
print('actual:', result[0].numpy())
