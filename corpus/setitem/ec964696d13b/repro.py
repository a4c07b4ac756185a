# setitem gives a wrong result (bfloat16, negative values, scalar value)
# Found by fuzzops on paddle/to_static 3.3.1. Exits with 0 once the bug is gone.
import numpy as np
import paddle

def program(x):
    return (((copy := x.clone()).__setitem__((), -1), copy)[1],)

paddle.set_device('cpu')
x = paddle.to_tensor(np.array(np.array([1.0], 'float32').view('uint32') >> 16, 'uint16'))
compiled = paddle.jit.to_static(program, full_graph=True)
result = compiled(x)
actual = np.array(result[0].numpy().astype('uint32') << 16, 'uint32').view('float32')
expected = np.array([-1.0])
right = (actual == expected) | (np.isnan(actual) & np.isnan(expected))
np.set_printoptions(floatmode='unique')
print('expected:', expected)
print('actual:  ', actual)
raise SystemExit(0 if right.all() else 1)
