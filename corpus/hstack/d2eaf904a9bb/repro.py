# hstack raises SystemError (2+ tensors, second-derivative)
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
print('expected: [1.0, 1.0]')
print('actual, when found: SystemError: (Fatal) Unable to fill empty grad inputs due to empty GradSlotMeta (at /paddle/paddle/fluid/eager/utils.cc:650)', flush=True)
def program(tensors_0, tensors_1):
    result = paddle.hstack([tensors_0, tensors_1])
    return tuple(result) if isinstance(result, (tuple, list)) else (result,)

def transformed(tensors_0, tensors_1, tangent_of_tensors_0, upstream):
    def results(tensors_0):
        return program(tensors_0, tensors_1)[0:1]
    def gradients(tensors_0, upstream):
        return paddle_vjp(results, (tensors_0,), (upstream,), create_graph=True)
    return paddle_vjp(gradients, (tensors_0, upstream), (tangent_of_tensors_0,))

tensors_0 = paddle.to_tensor(np.array([1.0], 'float32'))
tensors_1 = paddle.to_tensor(np.array([1.0], 'float32'))
tangent_of_tensors_0 = paddle.to_tensor(np.array([1.0], 'float32'))
upstream = paddle.to_tensor(np.array([1.0, 1.0], 'float32'))
result = transformed(tensors_0, tensors_1, tangent_of_tensors_0, upstream)
print('actual:', result)
