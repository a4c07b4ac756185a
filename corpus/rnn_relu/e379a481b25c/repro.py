# rnn_relu gives a wrong result (2+ params, NaN)
# Found by fuzzops on paddle 3.3.1. Exits with 0 once the bug is gone.
import numpy as np
import paddle

def rnn_layers(mode, x, state, params, has_biases, layers, train, both):
    weights = [tensor for place, tensor in enumerate(params) if not has_biases or place % 4 < 2]
    if has_biases:
        biases = [tensor for place, tensor in enumerate(params) if place % 4 >= 2]
    else:
        biases = [paddle.zeros(weight.shape[:1], weight.dtype) for weight in weights]
    sizes, unused = ((x.shape[-1], state[0].shape[-1], layers), paddle.empty([0], 'uint8'))
    output, _, final = paddle._C_ops.rnn(
        x, state, weights + biases, None, unused, 0.0, both, *sizes, mode, 0, not train,
    )
    return (output, *final)

paddle.set_device('cpu')
x = paddle.to_tensor(np.array([[[np.nan]]], 'float32'))
hx = paddle.to_tensor(np.array([[[1.0]]], 'float32'))
params_0 = paddle.to_tensor(np.array([[1.0]], 'float32'))
params_1 = paddle.to_tensor(np.array([[1.0]], 'float32'))
result = rnn_layers('RNN_RELU', x, [hx], (params_0, params_1), False, 1, True, False)
actual = result[0].numpy()
expected = np.array([[[np.nan]]])
right = (actual == expected) | (np.isnan(actual) & np.isnan(expected))
np.set_printoptions(floatmode='unique')
print('expected:', expected)
print('actual:  ', actual)
raise SystemExit(0 if right.all() else 1)
