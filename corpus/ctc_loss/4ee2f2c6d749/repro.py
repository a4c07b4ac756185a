# ctc_loss raises ValueError (dynamic shapes)
# Found by fuzzops on paddle/static 3.3.1. Exits with 0 once the bug is gone.
import numpy as np
import paddle
import paddle.nn.functional as F
from paddle.static import Executor, Program, Scope, data, program_guard

def program(x, targets, input_lengths, target_lengths):
    return (F.ctc_loss(x, targets.astype('int32'), input_lengths.astype('int64'), target_lengths.astype('int64'), 0, 'none', zero_infinity=False),)

paddle.set_device('cpu')
print('expected: [0.6931472]')
print('actual, when found: ValueError: (InvalidArgument) The value of Attr(blank) should be in interval [0, 0), but received', flush=True)
x = paddle.to_tensor(np.array([[[1.0, 1.0]]], 'float32'))
targets = paddle.to_tensor(np.array([[1]], 'int64'))
input_lengths = paddle.to_tensor(np.array([1], 'int64'))
target_lengths = paddle.to_tensor(np.array([1], 'int64'))
feed = {
    'x': x, 'targets': targets, 'input_lengths': input_lengths, 'target_lengths': target_lengths,
}
feed = {name: tensor.numpy() for name, tensor in feed.items()}
shapes = {'x': [1, 1, -1]}
main, scope = Program(), Scope()
with paddle.pir_utils.IrGuard(), program_guard(main, Program()):
    symbols = {name: data(name, shapes.get(name, a.shape), a.dtype) for name, a in feed.items()}
    fetches = list(program(**symbols))
    arrays = Executor().run(main, feed, fetches, scope=scope)
result = [paddle.to_tensor(array) for array in arrays]
print('actual:', result[0].numpy())
