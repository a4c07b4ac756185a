# sinc gives a wrong second derivative for x (float64, zero)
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
def program(x):
    result = paddle.sinc(x)
    return tuple(result) if isinstance(result, (tuple, list)) else (result,)

def transformed(x, tangent_of_x, upstream):
    def results(x):
        return program(x)[0:1]
    def gradients(x, upstream):
        return paddle_vjp(results, (x,), (upstream,), create_graph=True)
    return paddle_vjp(gradients, (x, upstream), (tangent_of_x,))

x = paddle.to_tensor(np.array([0.0], 'float64'))
tangent_of_x = paddle.to_tensor(np.array([1.0], 'float64'))
upstream = paddle.to_tensor(np.array([1.0], 'float64'))
result = transformed(x, tangent_of_x, upstream)
actual = result[0].numpy()
expected = np.array([-3.289868133649203])
bound = np.array([0.0081])
right = (abs(actual - expected) <= bound) | (actual == expected) | (np.isnan(actual) & np.isnan(expected))
np.set_printoptions(floatmode='unique')
print('expected:', expected)
print('actual:  ', actual)
raise SystemExit(0 if right.all() else 1)
