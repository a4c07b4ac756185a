# setitem gives a wrong gradient for x (scalar value)
# Found by fuzzops on paddle/to_static 3.3.1. Exits with 0 once the bug is gone.
import numpy as np
import paddle

def gradients(results, leaves, upstreams):
    return paddle.grad([result.clone() for result in results], leaves, upstreams, allow_unused=True)

def program(x):
    return (((copy := x.clone()).__setitem__((), 1), copy)[1],)

paddle.set_device('cpu')
x = paddle.to_tensor(np.array([1.0], 'float32')).detach()
x.stop_gradient = False
compiled = paddle.jit.to_static(program, full_graph=True)
result = compiled(x)
upstream = paddle.to_tensor(np.array([1.0], 'float32'))
gradients = gradients([result[place] for place in (0,)], [x], [upstream])
actual = np.zeros((1,)) if gradients[0] is None else gradients[0].numpy()
expected = np.array([0.0])
right = (actual == expected) | (np.isnan(actual) & np.isnan(expected))
np.set_printoptions(floatmode='unique')
print('expected:', expected)
print('actual:  ', actual)
raise SystemExit(0 if right.all() else 1)
