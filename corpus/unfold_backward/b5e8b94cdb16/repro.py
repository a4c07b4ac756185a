# unfold_backward gives a result that varies (8+ elements, step)
# Found by fuzzops on paddle 3.3.1. Exits with 0 once the bug is gone.
import numpy as np
import paddle

paddle.set_device('cpu')
first_result = None
for attempt in range(300):
    grad_in = paddle.to_tensor(np.full((14, 4), 1.0, 'float32'))
    result = gradients = None
    for size in [31]:
        junk = paddle.to_tensor(np.full(size, attempt + 0.3, 'float32'))
        [junk + junk for _ in range(4)][-1].numpy()
    result = paddle._C_ops.tensor_unfold_grad(paddle.zeros((31,), grad_in.dtype), grad_in, 0, 4, 2)
    actual = result.numpy().copy()
    first_result = actual if first_result is None else first_result
    if not np.array_equal(actual, first_result, equal_nan=True):
        print('expected, as before:', first_result)
        print('actual:', actual)
        raise SystemExit(1)
