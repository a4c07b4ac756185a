# cholesky_solve gives a gradient that varies for x
# Found by fuzzops on paddle 3.3.1. Exits with 0 once the bug is gone.
import numpy as np
import paddle

paddle.set_device('cpu')
first = None
for attempt in range(300):
    x = paddle.to_tensor(np.array([[1.0]], 'float32')).detach().requires_grad_()
    factor = paddle.to_tensor(np.array([[[1.0]]], 'float32')).detach().requires_grad_()
    result = gradients = None
    for size in [1]:
        junk = paddle.to_tensor(np.full(size, attempt + 0.3, 'float32'))
        [junk + junk for _ in range(4)][-1].numpy()
    result = paddle.linalg.cholesky_solve(x, factor, False)
    upstream = paddle.to_tensor(np.array([[[1.0]]], 'float32'))
    gradients = paddle.grad(result, [x, factor], upstream, allow_unused=True)
    actual = gradients[0].numpy().copy()
    first = actual if first is None else first
    if not np.array_equal(actual, first, equal_nan=True):
        print('expected, as before:', first)
        print('actual:', actual)
        raise SystemExit(1)
