# add gives a wrong result (a changing number, negative values, scalar other)
# Found by fuzzops on paddle/to_static 3.3.1. Exits with 0 once the bug is gone.
import numpy as np
import paddle

def program(x, number):
    return (x + number,)

paddle.set_device('cpu')
x = paddle.to_tensor(np.array([1.0], 'float32'))
compiled = paddle.jit.to_static(program, full_graph=True)
for number in [-1, -2]:
    result = compiled(x, number)
actual = result[0].numpy()
expected = np.array([-1.0])
bound = np.array([1.2e-07])
right = (abs(actual - expected) <= bound) | (actual == expected) | (np.isnan(actual) & np.isnan(expected))
np.set_printoptions(floatmode='unique')
print('expected:', expected)
print('actual:  ', actual)
raise SystemExit(0 if right.all() else 1)
