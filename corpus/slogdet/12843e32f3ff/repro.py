# slogdet gives the wrong number of results
# Found by fuzzops on paddle/to_static 3.3.1. Exits with 0 once the bug is gone.
import numpy as np
import paddle

def program(x):
    return tuple(paddle.compat.slogdet(x)[::-1] if x.is_complex() else tuple(paddle.linalg.slogdet(x).unbind())[::-1])

paddle.set_device('cpu')
x = paddle.to_tensor(np.array([[1.0]], 'float32'))
compiled = paddle.jit.to_static(program, full_graph=True)
result = compiled(x)
actual, expected = len(result), 2
print('expected:', expected)
print('actual:  ', actual)
raise SystemExit(0 if actual == expected else 1)
