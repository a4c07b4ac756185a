# mul gives a wrong result (float64, scalar other)
# Found by fuzzops on paddle/to_static 3.3.1. Exits with 0 once the bug is gone.
import numpy as np
import paddle

def program(x):
    return (x * 0.1,)

paddle.set_device('cpu')
x = paddle.to_tensor(np.array([1.0], 'float64'))
compiled = paddle.jit.to_static(program, full_graph=True)
result = compiled(x)
actual = result[0].numpy()
expected = np.array([0.1])
bound = np.array([2.3e-17])
right = (abs(actual - expected) <= bound) | (actual == expected) | (np.isnan(actual) & np.isnan(expected))
np.set_printoptions(floatmode='unique')
print('expected:', expected)
print('actual:  ', actual)
raise SystemExit(0 if right.all() else 1)
