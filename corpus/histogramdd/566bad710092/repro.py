# histogramdd raises AssertionError (2+ bins, dynamic shapes, weight)
# Found by fuzzops on paddle/static 3.3.1. Exits with 0 once the bug is gone.
import numpy as np
import paddle
from paddle.static import Executor, Program, Scope, data, program_guard

def program(x, bins_0, bins_1, weight):
    return tuple((lambda hist, edges: (hist, *edges))(*paddle.histogramdd(x, (bins_0, bins_1), None, False, weight)))

paddle.set_device('cpu')
print('expected: [[3.0]]')
print('actual, when found: AssertionError: if weight tensor is provided,it should have the same shape as the input tensor excluding its innermost dimension.', flush=True)
x = paddle.to_tensor(np.array([[1.0, 1.0], [1.0, 1.0], [1.0, 1.0]], 'float32'))
bins_0 = paddle.to_tensor(np.array([0.5, 1.0], 'float32'))
bins_1 = paddle.to_tensor(np.array([0.5, 1.0], 'float32'))
weight = paddle.to_tensor(np.array([1.0, 1.0, 1.0], 'float32'))
feed = {'x': x, 'bins_0': bins_0, 'bins_1': bins_1, 'weight': weight}
feed = {name: tensor.numpy() for name, tensor in feed.items()}
shapes = {'weight': [-1]}
main, scope = Program(), Scope()
with paddle.pir_utils.IrGuard(), program_guard(main, Program()):
    symbols = {name: data(name, shapes.get(name, a.shape), a.dtype) for name, a in feed.items()}
    fetches = list(program(**symbols))
    arrays = Executor().run(main, feed, fetches, scope=scope)
result = [paddle.to_tensor(array) for array in arrays]
print('actual:', result[0].numpy())
