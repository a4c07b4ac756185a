# istft raises ValueError (8+ elements, complex numbers, float64)
# Found by fuzzops on paddle/static 3.3.1. Exits with 0 once the bug is gone.
import numpy as np
import paddle
from paddle.static import Executor, Program, Scope, data, program_guard

def program(x):
    return (paddle.signal.istft(x, 32, None, None, None, True, False, True, None, False),)

paddle.set_device('cpu')
print('expected: [0.0, -2.42861286636753e-17, 0.0, 0.0, 0.0, 0.0, 0.0, -2.42861286636753e-17]')
print('actual, when found: ValueError: InvalidArgumentError: The type of data we are trying to retrieve (float32) does not match the type of data (float64) currently contained in the container.', flush=True)
x = paddle.to_tensor(np.full((17, 2), 1 + 0j, 'complex128'))
feed = {'x': x.numpy()}
main, scope = Program(), Scope()
with paddle.pir_utils.IrGuard(), program_guard(main, Program()):
    symbols = {name: data(name, a.shape, a.dtype) for name, a in feed.items()}
    fetches = list(program(**symbols))
    arrays = Executor().run(main, feed, fetches, scope=scope)
result = [paddle.to_tensor(array) for array in arrays]
print('actual:', result[0].numpy())
