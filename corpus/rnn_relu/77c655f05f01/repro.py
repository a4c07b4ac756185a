# rnn_relu gives a wrong result (2+ params, 3+ params, has_biases, infinity, num_layers, zero)
# Found by fuzzops on paddle 3.3.1. Exits with 0 once the bug is gone.
import numpy as np
import paddle

def rnn_layers(mode, x, state, params, has_biases, layers, train, both):
    weights = [tensor for place, tensor in enumerate(params) if not has_biases or place % 4 < 2]
    if has_biases:
        biases = [tensor for place, tensor in enumerate(params) if place % 4 >= 2]
    else:
        biases = [paddle.zeros(weight.shape[:1], weight.dtype) for weight in weights]
    sizes, unused = ((x.shape[-1], state[0].shape[-1], layers), paddle.zeros([0], 'int32').astype('uint8'))
    output, _, final = paddle._C_ops.rnn(
        x, state, weights + biases, None, unused, 0.0, both, *sizes, mode, 0, not train,
    )
    return (output, *final)

paddle.set_device('cpu')
x = paddle.to_tensor(np.array([[[1.0]]], 'float32'))
hx = paddle.to_tensor(np.array([[[1.0, 1.0]], [[1.0, np.inf]]], 'float32'))
params_0 = paddle.to_tensor(np.array([[1.0], [1.0]], 'float32'))
params_1 = paddle.to_tensor(np.array([[1.0, 1.0], [1.0, 1.0]], 'float32'))
params_2 = paddle.to_tensor(np.array([1.0, 1.0], 'float32'))
params_3 = paddle.to_tensor(np.array([1.0, 1.0], 'float32'))
params_4 = paddle.to_tensor(np.array([[1.0, 1.0], [1.0, 1.0]], 'float32'))
params_5 = paddle.to_tensor(np.array([[1.0, 1.0], [1.0, -0.0]], 'float32'))
params_6 = paddle.to_tensor(np.array([1.0, 1.0], 'float32'))
params_7 = paddle.to_tensor(np.array([1.0, 1.0], 'float32'))
result = rnn_layers('RNN_RELU', x, [hx], (params_0, params_1, params_2, params_3, params_4, params_5, params_6, params_7), True, 2, True, False)
actual = result[0].numpy()
expected = np.array([[[np.inf, np.nan]]])
right = (actual == expected) | (np.isnan(actual) & np.isnan(expected))
np.set_printoptions(floatmode='unique')
print('expected:', expected)
print('actual:  ', actual)
raise SystemExit(0 if right.all() else 1)
