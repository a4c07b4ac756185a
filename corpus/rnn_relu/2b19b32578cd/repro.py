# rnn_relu raises ValueError (2+ params, 3+ params, an empty tensor, bidirectional, has_biases, num_layers)
# Found by fuzzops on paddle 3.3.1. Exits with 0 once the bug is gone.
import numpy as np
import paddle

def rnn_layers(mode, x, state, params, has_biases, layers, train, both):
    weights = [tensor for place, tensor in enumerate(params) if not has_biases or place % 4 < 2]
    if has_biases:
        biases = [tensor for place, tensor in enumerate(params) if place % 4 >= 2]
    else:
        biases = [paddle.zeros_like(weight[:, 0]) for weight in weights]
    sizes, unused = ((x.shape[-1], state[0].shape[-1], layers), paddle.zeros([0], 'int32').astype('uint8'))
    output, _, final = paddle._C_ops.rnn(
        x, state, weights + biases, None, unused, 0.0, both, *sizes, mode, 0, not train,
    )
    return (output, *final)

paddle.set_device('cpu')
print('expected: an empty float32 tensor of shape (1, 0, 2)')
print('actual, when found: ValueError: (InvalidArgument) The input size should not be 0.', flush=True)
x = paddle.to_tensor(np.zeros((1, 0, 1), 'float32'))
hx = paddle.to_tensor(np.zeros((4, 0, 1), 'float32'))
params_0 = paddle.to_tensor(np.array([[1.0]], 'float32'))
params_1 = paddle.to_tensor(np.array([[1.0]], 'float32'))
params_2 = paddle.to_tensor(np.array([1.0], 'float32'))
params_3 = paddle.to_tensor(np.array([1.0], 'float32'))
params_4 = paddle.to_tensor(np.array([[1.0]], 'float32'))
params_5 = paddle.to_tensor(np.array([[1.0]], 'float32'))
params_6 = paddle.to_tensor(np.array([1.0], 'float32'))
params_7 = paddle.to_tensor(np.array([1.0], 'float32'))
params_8 = paddle.to_tensor(np.array([[1.0, 1.0]], 'float32'))
params_9 = paddle.to_tensor(np.array([[1.0]], 'float32'))
params_10 = paddle.to_tensor(np.array([1.0], 'float32'))
params_11 = paddle.to_tensor(np.array([1.0], 'float32'))
params_12 = paddle.to_tensor(np.array([[1.0, 1.0]], 'float32'))
params_13 = paddle.to_tensor(np.array([[1.0]], 'float32'))
params_14 = paddle.to_tensor(np.array([1.0], 'float32'))
params_15 = paddle.to_tensor(np.array([1.0], 'float32'))
result = rnn_layers('RNN_RELU', x, [hx], (params_0, params_1, params_2, params_3, params_4, params_5, params_6, params_7, params_8, params_9, params_10, params_11, params_12, params_13, params_14, params_15), True, 2, True, True)
print('actual:', result[0].numpy())
