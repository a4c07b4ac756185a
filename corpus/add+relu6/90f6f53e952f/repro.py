# add+relu6 gives a wrong result (NaN, passes=elementwise_act_onednn_fuse_pass), after elementwise_act_onednn_fuse_pass
# Found by fuzzops on paddle/passes 3.3.1. Exits with 0 once the bug is gone.
import numpy as np
import paddle
import paddle.nn.functional as F
from paddle.static import Executor, Program, Scope, data, program_guard

def program(x0, x1):
    t0 = paddle.add(x0, x1)
    t1 = F.relu6(t0)
    return (t1,)

paddle.set_device('cpu')
x0 = paddle.to_tensor(np.array([np.nan], 'float32'))
x1 = paddle.to_tensor(np.array([1.0], 'float32'))
with paddle.pir_utils.IrGuard(), program_guard(Program()):
    Executor().run(fetch_list=[paddle.ones([1])])  # It registers the oneDNN ops.
feed = {'x0': x0.numpy(), 'x1': x1.numpy()}
main, scope = Program(), Scope()
with paddle.pir_utils.IrGuard(), program_guard(main, Program()):
    symbols = {name: data(name, a.shape, a.dtype) for name, a in feed.items()}
    fetches = list(program(**symbols))
    for number, fetched in enumerate(fetches):
        paddle._pir_ops.fetch(fetched, f'fetch{number}', number).persistable = True
for name in ['elementwise_act_onednn_fuse_pass']:
    manager = paddle.pir.PassManager(opt_level=4)
    manager.add_pass(name, {'__param_scope__': scope})
    manager.run(main)
with paddle.pir_utils.IrGuard():
    arrays = Executor().run(main, feed, [], scope=scope)
result = [paddle.to_tensor(array) for array in arrays]
actual = result[0].numpy()
expected = np.array([np.nan])
right = (actual == expected) | (np.isnan(actual) & np.isnan(expected))
np.set_printoptions(floatmode='unique')
print('expected:', expected)
print('actual:  ', actual)
raise SystemExit(0 if right.all() else 1)
