# sgd gives another dtype by inference (float64, momentum)
# Found by fuzzops on paddle/static 3.3.1. Exits with 0 once the bug is gone.
import numpy as np
import paddle
from paddle.static import Executor, Program, Scope, data, program_guard

def hyperparameter(value, x):
    return paddle.full([1], value, 'float64' if x.dtype == paddle.float64 else 'float32')

def inferred_metadata(program, inputs, dynamic):
    pairs = zip(inputs, dynamic, strict=True)
    kinds = [([-1 if axis in axes else n for axis, n in enumerate(x.shape)], x.dtype) for x, axes in pairs]
    with paddle.pir_utils.IrGuard(), paddle.static.program_guard(paddle.static.Program(), paddle.static.Program()):
        results = program(*(paddle.static.data(f'input_{place}', *kind) for place, kind in enumerate(kinds)))
        return [(y.dtype.name.lower(), tuple((None if n == -1 else n for n in y.shape))) for y in results]

def program(x, grad):
    return tuple(tuple(paddle._C_ops.momentum_(x, grad, paddle.zeros_like(x), hyperparameter(1.0, x), None, 1.0, False, '', 0.0, False, 1.0)[:2]))

paddle.set_device('cpu')
x = paddle.to_tensor(np.array([1.0], 'float64'))
grad = paddle.to_tensor(np.array([1.0], 'float64'))
feed = {'x': x.numpy(), 'grad': grad.numpy()}
main, scope = Program(), Scope()
with paddle.pir_utils.IrGuard(), program_guard(main, Program()):
    symbols = {name: data(name, a.shape, a.dtype) for name, a in feed.items()}
    fetches = list(program(**symbols))
    arrays = Executor().run(main, feed, fetches, scope=scope)
result = [paddle.to_tensor(array) for array in arrays]
own = [(str(y.dtype).removeprefix('paddle.'), tuple(y.shape)) for y in result]
described = inferred_metadata(program, [x, grad], [{}, {}])
expected, actual = own[0][0], described[0][0]  # The dtype.
print('expected:', expected)
print('actual:  ', actual)
raise SystemExit(0 if actual == expected else 1)
