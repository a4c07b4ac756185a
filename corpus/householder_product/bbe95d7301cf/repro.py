# householder_product raises AssertionError (dynamic shapes)
# Found by fuzzops on paddle/static 3.3.1. Exits with 0 once the bug is gone.
import numpy as np
import paddle
from paddle.static import Executor, Program, Scope, data, program_guard

def program(x, tau):
    return (paddle.linalg.householder_product(x, tau),)

paddle.set_device('cpu')
print('expected: [0.0, -1.0]')
print("actual, when found: AssertionError: Only one dimension value of 'shape' in reshape can be -1. But received shape[2] is also -1.", flush=True)
x = paddle.to_tensor(np.array([[[[1.0], [1.0]]]], 'float32'))
tau = paddle.to_tensor(np.array([[[1.0]]], 'float32'))
first_x = paddle.to_tensor(np.array([[[[1.0, 1.0], [1.0, 1.0]], [[1.0, 1.0], [1.0, 1.0]]]], 'float32'))
first_tau = paddle.to_tensor(np.array([[[1.0, 1.0], [1.0, 1.0]]], 'float32'))
feed = {'x': x.numpy(), 'tau': tau.numpy()}
first_feed = feed | {'x': first_x.numpy(), 'tau': first_tau.numpy()}
shapes = {'x': [1, -1, 2, -1], 'tau': [1, -1, -1]}
main, scope = Program(), Scope()
with paddle.pir_utils.IrGuard(), program_guard(main, Program()):
    symbols = {name: data(name, shapes.get(name, a.shape), a.dtype) for name, a in feed.items()}
    fetches = list(program(**symbols))
    executor = Executor()
    executor.run(main, first_feed, fetches, scope=scope)
    arrays = executor.run(main, feed, fetches, scope=scope)
result = [paddle.to_tensor(array) for array in arrays]
print('actual:', result[0].numpy())
