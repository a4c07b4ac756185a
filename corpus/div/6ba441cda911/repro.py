# div raises ZeroDivisionError (scalar other, zero)
# Found by fuzzops on paddle/to_static 3.3.1. Exits with 0 once the bug is gone.
import numpy as np
import paddle

def program(x):
    return (x / 0,)

paddle.set_device('cpu')
print('expected: [inf]')
print('actual, when found: ZeroDivisionError: float division by zero', flush=True)
x = paddle.to_tensor(np.array([1.0], 'float32'))
compiled = paddle.jit.to_static(program, full_graph=True)
result = compiled(x)
print('actual:', result[0].numpy())
