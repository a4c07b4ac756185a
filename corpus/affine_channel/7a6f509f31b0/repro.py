# affine_channel gives a gradient that varies for scale
# Found by fuzzops on paddle 3.3.1. Exits with 0 once the bug is gone.
import numpy as np
import paddle

paddle.set_device('cpu')
first_result = None
for attempt in range(300):
    x = paddle.to_tensor(np.array([[[[1.0]]]], 'float32'))
    scale = paddle.to_tensor(np.array([1.0], 'float32')).detach()
    scale.stop_gradient = False
    bias = paddle.to_tensor(np.array([1.0], 'float32'))
    result = gradients = None
    for size in [1]:
        junk = paddle.to_tensor(np.full(size, attempt + 0.3, 'float32'))
        [junk + junk for _ in range(4)][-1].numpy()
    result = paddle._C_ops.affine_channel(x, scale, bias, 'NCHW')
    upstream = paddle.to_tensor(np.array([[[[1.0]]]], 'float32'))
    gradients = paddle.grad(result, [scale], upstream, allow_unused=True)
    actual = gradients[0].numpy().copy()
    first_result = actual if first_result is None else first_result
    if not np.array_equal(actual, first_result, equal_nan=True):
        print('expected, as before:', first_result)
        print('actual:', actual)
        raise SystemExit(1)
