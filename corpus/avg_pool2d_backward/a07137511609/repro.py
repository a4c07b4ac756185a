# avg_pool2d_backward gives a wrong result (bfloat16, ceil_mode)
# Found by fuzzops on paddle/static 3.3.1. Exits with 0 once the bug is gone.
import numpy as np
import paddle
from paddle.static import Executor, Program, Scope, data, program_guard

def program(grad_output, x):
    return (paddle._C_ops.pool2d_grad(x, grad_output, grad_output, [2, 2], [2, 2], [0, 0], True, False, 'NCHW', 'avg', False, False, 'EXPLICIT'),)

paddle.set_device('cpu')
grad_output = paddle.to_tensor(np.array(np.array([[[[1.0]]]], 'float32').view('uint32') >> 16, 'uint16'))
x = paddle.to_tensor(np.array(np.array([[[[1.0]]]], 'float32').view('uint32') >> 16, 'uint16'))
feed = {'grad_output': grad_output.numpy(), 'x': x.numpy()}
main, scope = Program(), Scope()
with paddle.pir_utils.IrGuard(), program_guard(main, Program()):
    symbols = {name: data(name, a.shape, a.dtype) for name, a in feed.items()}
    fetches = list(program(**symbols))
    arrays = Executor().run(main, feed, fetches, scope=scope)
result = [paddle.to_tensor(array) for array in arrays]
actual = np.array(result[0].numpy().astype('uint32') << 16, 'uint32').view('float32')
expected = np.array([[[[1.0]]]])
bound = np.array([[[[0.0393]]]])
right = (abs(actual - expected) <= bound) | (actual == expected) | (np.isnan(actual) & np.isnan(expected))
np.set_printoptions(floatmode='unique')
print('expected:', expected)
print('actual:  ', actual)
raise SystemExit(0 if right.all() else 1)
