# rmsprop raises ValueError (a strided view, grad_avg)
# Found by fuzzops on paddle 3.3.1. Exits with 0 once the bug is gone.
import numpy as np
import paddle

def hyperparameter(value, x):
    return paddle.full([1], value, 'float64' if x.dtype == paddle.float64 else 'float32')

def written(_, *tensors):
    return tuple((tensor for tensor in tensors if tensor is not None))

paddle.set_device('cpu')
print('expected: [-9999.0]')
print('actual, when found: ValueError: (InvalidArgument) MeanGrad and MeanGradOut must be the same Tensor', flush=True)
x = paddle.to_tensor(np.array([1.0], 'float32'))
grad = paddle.to_tensor(np.array([1.0], 'float32'))
square_avg = paddle.to_tensor(np.array([1.0], 'float32'))
grad_avg = paddle.as_strided(paddle.to_tensor(np.array([1.0], 'float32')), (1,), (2,), 0)
result = written(paddle._C_ops.rmsprop_(x, square_avg, grad, paddle.zeros_like(x), hyperparameter(1.0, x), grad_avg, None, 1e-08, 0.99, 0.0, True, False), x, square_avg, grad_avg, None)
print('actual:', result[0].numpy())
