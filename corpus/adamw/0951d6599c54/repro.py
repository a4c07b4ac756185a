# adamw raises ValueError (dynamic shapes)
# Found by fuzzops on paddle/static 3.3.1. Exits with 0 once the bug is gone.
import numpy as np
import paddle
from paddle.static import Executor, Program, Scope, data, program_guard

def hyperparameter(value, x):
    return paddle.full([1], value, 'float64' if x.dtype == paddle.float64 else 'float32')

def written(_, *tensors):
    return tuple((tensor for tensor in tensors if tensor is not None))

def program(x, grad, exp_avg, exp_avg_sq):
    return tuple(written(paddle._C_ops.adamw_(x, grad, hyperparameter(1.0, x), exp_avg, exp_avg_sq, None, hyperparameter(0.9, x), hyperparameter(0.999, x), None, None, 0.9, 0.999, 1e-08, 1.0, 0.0, True, False, 1000, False, False, False), x, exp_avg, exp_avg_sq, None))

paddle.set_device('cpu')
print('expected: [0.6837722, 0.6837722, 0.6837722]')
print('actual, when found: ValueError: (InvalidArgument) Param and Moment2 input of AdamOp should have same dimension. But received Param dims: [-1], Moment2 dims: [3].', flush=True)
x = paddle.to_tensor(np.array([1.0, 1.0, 1.0], 'float32'))
grad = paddle.to_tensor(np.array([1.0, 1.0, 1.0], 'float32'))
exp_avg = paddle.to_tensor(np.array([1.0, 1.0, 1.0], 'float32'))
exp_avg_sq = paddle.to_tensor(np.array([1.0, 1.0, 1.0], 'float32'))
feed = {'x': x, 'grad': grad, 'exp_avg': exp_avg, 'exp_avg_sq': exp_avg_sq}
feed = {name: tensor.numpy() for name, tensor in feed.items()}
shapes = {'x': [-1], 'exp_avg': [-1]}
main, scope = Program(), Scope()
with paddle.pir_utils.IrGuard(), program_guard(main, Program()):
    symbols = {name: data(name, shapes.get(name, a.shape), a.dtype) for name, a in feed.items()}
    fetches = list(program(**symbols))
    arrays = Executor().run(main, feed, fetches, scope=scope)
result = [paddle.to_tensor(array) for array in arrays]
print('actual:', result[0].numpy())
