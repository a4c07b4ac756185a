# getitem+setitem_ gives a wrong result (an integer in getitem key, scalar setitem value)
# Found by fuzzops on paddle/to_static 3.3.1. Exits with 0 once the bug is gone.
import numpy as np
import paddle

def program(x0):
    t0 = x0[-1,]
    x0[:,] = 2.0
    return (t0,)

paddle.set_device('cpu')
x0 = paddle.to_tensor(np.array([1.0], 'float32'))
compiled = paddle.jit.to_static(program, full_graph=True)
result = compiled(x0)
actual = result[0].numpy()
expected = np.array(2.0)
right = (actual == expected) | (np.isnan(actual) & np.isnan(expected))
np.set_printoptions(floatmode='unique')
print('expected:', expected)
print('actual:  ', actual)
raise SystemExit(0 if right.all() else 1)
