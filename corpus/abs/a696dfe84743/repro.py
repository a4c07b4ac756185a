# abs raises NotImplementedError (complex numbers, second-derivative)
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
print('expected: [1.0]')
print('actual, when found: NotImplementedError: (Unimplemented) Data type (complex64) is not supported when casting data type. (at /paddle/paddle/phi/api/lib/data_transform.cc:111)', flush=True)
def program(x):
    result = paddle.abs(x)
    return tuple(result) if isinstance(result, (tuple, list)) else (result,)

def transformed(x, tangent_of_x, upstream):
    def results(x):
        return program(x)[0:1]
    def gradients(x, upstream):
        return paddle_vjp(results, (x,), (upstream,), create_graph=True)
    return paddle_vjp(gradients, (x, upstream), (tangent_of_x,))

x = paddle.to_tensor(np.array([1 + 0j], 'complex64'))
tangent_of_x = paddle.to_tensor(np.array([1 + 0j], 'complex64'))
upstream = paddle.to_tensor(np.array([1.0], 'float32'))
result = transformed(x, tangent_of_x, upstream)
print('actual:', result)
