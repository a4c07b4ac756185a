# clip_grad_norm raises ValueError (norm_type)
# Found by fuzzops on paddle 3.3.1. Exits with 0 once the bug is gone.
import numpy as np
import paddle

def clipped_grads(clip, grads, *arguments):
    parameters = [paddle.empty_like(grad) for grad in grads]
    for parameter, grad in zip(parameters, grads, strict=True):
        parameter.stop_gradient = False
        parameter.grad = grad
    result = clip(parameters, *arguments)
    clipped = tuple((parameter.grad for parameter in parameters))
    return clipped if result is None else (*clipped, result)

paddle.set_device('cpu')
print('expected: [0.999999]')
print('actual, when found: ValueError: norm_type only support [inf, 0, 1, 2]', flush=True)
grads_0 = paddle.to_tensor(np.array([1.0], 'float32'))
result = clipped_grads(paddle.nn.utils.clip_grad_norm_, (grads_0,), 1.0, 1.5)
print('actual:', result[0].numpy())
