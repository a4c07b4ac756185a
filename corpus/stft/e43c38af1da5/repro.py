# stft raises TypeError (win_length, window)
# Found by fuzzops on paddle/static 3.3.1. Exits with 0 once the bug is gone.
import numpy as np
import paddle
from paddle.static import Executor, Program, Scope, data, program_guard

def program(x, window):
    return (paddle.signal.stft(x, 4, None, 1, window, True, 'reflect', False, None),)

paddle.set_device('cpu')
print('expected: a complex64 tensor of shape (3, 5)')
print("actual, when found: TypeError: object of type 'paddle.base.libpaddle.pir.Value' has no len()", flush=True)
x = paddle.to_tensor(np.array([1.0, 1.0, 1.0, 1.0], 'float32'))
window = paddle.to_tensor(np.array([1.0], 'float32'))
feed = {'x': x.numpy(), 'window': window.numpy()}
main, scope = Program(), Scope()
with paddle.pir_utils.IrGuard(), program_guard(main, Program()):
    symbols = {name: data(name, a.shape, a.dtype) for name, a in feed.items()}
    fetches = list(program(**symbols))
    arrays = Executor().run(main, feed, fetches, scope=scope)
result = [paddle.to_tensor(array) for array in arrays]
print('actual:', result[0].numpy())
