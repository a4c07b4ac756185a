# diagonal_backward raises RuntimeError (half precision)
# Found by fuzzops on paddle/static 3.3.1. Exits with 0 once the bug is gone.
import numpy as np
import paddle
from paddle.static import Executor, Program, Scope, data, program_guard

def program(grad_output):
    return (paddle._C_ops.diagonal_grad(paddle.zeros((1, 1, 1), grad_output.dtype), grad_output, 0, 0, 1),)

paddle.set_device('cpu')
print('expected: [1.0]')
print('actual, when found: RuntimeError: (PreconditionNotMet) op [pd_op.diagonal_grad] kernel output args (0) defs should equal op outputs (1)', flush=True)
grad_output = paddle.to_tensor(np.array([[1.0]], 'float16'))
feed = {'grad_output': grad_output.numpy()}
main, scope = Program(), Scope()
with paddle.pir_utils.IrGuard(), program_guard(main, Program()):
    symbols = {name: data(name, a.shape, a.dtype) for name, a in feed.items()}
    fetches = list(program(**symbols))
    arrays = Executor().run(main, feed, fetches, scope=scope)
result = [paddle.to_tensor(array) for array in arrays]
print('actual:', result[0].numpy())
