# gru gives a wrong gradient for params_0 (2+ params, large values, negative values)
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
x = paddle.to_tensor(np.array([[[1.0]]], 'float32'))
hx = paddle.to_tensor(np.array([[[100.0]]], 'float32'))
params_0 = paddle.to_tensor(np.array([[1.0], [1.0], [1.0]], 'float32')).detach()
params_0.stop_gradient = False
params_1 = paddle.to_tensor(np.array([[-1.0], [1.0], [1.0]], 'float32')).detach()
params_1.stop_gradient = False
result = rnn_layers('GRU', x, [hx], (params_0, params_1), False, 1, True, False)
upstream = paddle.to_tensor(np.array([[[1.0]]], 'float32'))
gradients = paddle.grad(result[0], [params_0, params_1], upstream, allow_unused=True)
actual = np.zeros((3, 1)) if gradients[0] is None else gradients[0].numpy()
expected = np.array([[0.0], [0.0], [0.0]])
bound = np.array([[1.92e-11], [9.51e-05], [4.03e-07]])
right = (abs(actual - expected) <= bound) | (actual == expected) | (np.isnan(actual) & np.isnan(expected))
np.set_printoptions(floatmode='unique')
print('expected:', expected)
print('actual:  ', actual)
raise SystemExit(0 if right.all() else 1)
