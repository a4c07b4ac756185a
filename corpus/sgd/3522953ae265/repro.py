# sgd raises ValueError (a strided view, as merged_momentum_, momentum, momentum_buffer)
# Found by fuzzops on paddle 3.3.1. Exits with 0 once the bug is gone.
import numpy as np
import paddle

def hyperparameter(value, x):
    return paddle.full([1], value, 'float64' if x.dtype == paddle.float64 else 'float32')

def written(_, *tensors):
    return tuple((tensor for tensor in tensors if tensor is not None))

paddle.set_device('cpu')
print('expected: [-0.9]')
print('actual, when found: ValueError: (InvalidArgument) Input(Param) and Output(ParamOut) must be the same Tensors.', flush=True)
x = paddle.as_strided(paddle.to_tensor(np.array([1.0], 'float32')), (1,), (2,), 0)
grad = paddle.to_tensor(np.array([1.0], 'float32'))
momentum_buffer = paddle.to_tensor(np.array([1.0], 'float32'))
result = written(paddle._C_ops.merged_momentum_([x], [grad], [momentum_buffer], [hyperparameter(1.0, x)], None, 0.9, False, [''], [0.0], False, 1.0), x, momentum_buffer)
print('actual:', result[0].numpy())
