# sub gives a second derivative of the wrong shape (an empty tensor)
# Found by fuzzops on paddle 3.3.1. Exits with 0 once the bug is gone.
import numpy as np
import paddle

def paddle_vjp(function, inputs, upstreams, create_graph=False, allow_unused=True):
    for x in inputs:
        x.stop_gradient = False
    pairs = [(y.clone(), g) for y, g in zip(function(*inputs), upstreams, strict=True) if not y.stop_gradient]
    if len(pairs) < len(upstreams) and (not allow_unused):
        raise NotImplementedError('a result has no backward')
    found = [None] * len(inputs)
    with paddle.enable_grad():
        if pairs:
            results, seeds = map(list, zip(*pairs, strict=True))
            found = paddle.grad(results, list(inputs), seeds, None, create_graph, allow_unused=allow_unused)
    return tuple((paddle.zeros_like(x) if g is None else g for x, g in zip(inputs, found, strict=True)))

paddle.set_device('cpu')
def program(x, other):
    result = paddle.subtract(x, other)
    return tuple(result) if isinstance(result, (tuple, list)) else (result,)

def transformed(x, other, tangent_of_x, upstream):
    def results(x):
        return program(x, other)[0:1]
    def gradients(x, upstream):
        return paddle_vjp(results, (x,), (upstream,), create_graph=True)
    return paddle_vjp(gradients, (x, upstream), (tangent_of_x,))

x = paddle.to_tensor(np.array(1.0, 'float32'))
other = paddle.to_tensor(np.zeros((0,), 'float32'))
tangent_of_x = paddle.to_tensor(np.array(1.0, 'float32'))
upstream = paddle.to_tensor(np.zeros((0,), 'float32'))
result = transformed(x, other, tangent_of_x, upstream)
actual = (str(result[1].dtype).removeprefix('paddle.'), tuple(result[1].shape))
expected = ('float32', (0,))
print('expected:', expected)
print('actual:  ', actual)
raise SystemExit(0 if actual == expected else 1)
