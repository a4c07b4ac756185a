# cov gives a wrong result (dynamic shapes)
# Found by fuzzops on paddle/to_static 3.3.1. Exits with 0 once the bug is gone.
import numpy as np
import paddle
from paddle.static import InputSpec

def program(x):
    return (paddle.linalg.cov(x, True, True, None, None),)

paddle.set_device('cpu')
x = paddle.to_tensor(np.array([[1.0, 1.0]], 'float32'))
specs = [InputSpec([1, None], 'float32', stop_gradient=True)]
compiled = paddle.jit.to_static(program, specs, full_graph=True)
result = compiled(x)
actual = result[0].numpy()
expected = np.array(0.0)
bound = np.array(9.65e-12)
right = (abs(actual - expected) <= bound) | (actual == expected) | (np.isnan(actual) & np.isnan(expected))
np.set_printoptions(floatmode='unique')
print('expected:', expected)
print('actual:  ', actual)
raise SystemExit(0 if right.all() else 1)
