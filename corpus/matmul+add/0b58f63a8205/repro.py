# matmul+add gives a wrong secondary result
# Found by fuzzops on paddle/to_static 3.3.1. Exits with 0 once the bug is gone.
import numpy as np
import paddle

def program(x0, x1, x2):
    t0 = paddle.matmul(x0, x1, False, False)
    t1 = paddle.add(t0, x2)
    return (t1, t0)

paddle.set_device('cpu')
x0 = paddle.to_tensor(np.array([1.0], 'float32')).detach()
x0.stop_gradient = False
x1 = paddle.to_tensor(np.array([1.0], 'float32'))
x2 = paddle.to_tensor(np.array([1.0], 'float32'))
compiled = paddle.jit.to_static(program, full_graph=True)
result = compiled(x0, x1, x2)
actual = result[1].numpy()
expected = np.array(1.0)
right = (actual == expected) | (np.isnan(actual) & np.isnan(expected))
np.set_printoptions(floatmode='unique')
print('expected:', expected)
print('actual:  ', actual)
raise SystemExit(0 if right.all() else 1)
