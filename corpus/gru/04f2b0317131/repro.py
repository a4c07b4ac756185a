# gru gives a wrong gradient for params_0 (2+ params, 3+ params, has_biases, large values, negative values, num_layers)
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
hx = paddle.to_tensor(np.array([[[100.0]], [[1.0]], [[1.0]]], 'float32'))
params_0 = paddle.to_tensor(np.array([[1.0], [1.0], [1.0]], 'float32')).detach()
params_0.stop_gradient = False
params_1 = paddle.to_tensor(np.array([[1.0], [1.0], [1.0]], 'float32')).detach()
params_1.stop_gradient = False
params_2 = paddle.to_tensor(np.array([1.0, 1.0, 1.0], 'float32')).detach()
params_2.stop_gradient = False
params_3 = paddle.to_tensor(np.array([1.0, 1.0, 1.0], 'float32')).detach()
params_3.stop_gradient = False
params_4 = paddle.to_tensor(np.array([[-1.0], [1.0], [1.0]], 'float32')).detach()
params_4.stop_gradient = False
params_5 = paddle.to_tensor(np.array([[1.0], [1.0], [1.0]], 'float32')).detach()
params_5.stop_gradient = False
params_6 = paddle.to_tensor(np.array([1.0, 1.0, 1.0], 'float32')).detach()
params_6.stop_gradient = False
params_7 = paddle.to_tensor(np.array([1.0, 1.0, 1.0], 'float32')).detach()
params_7.stop_gradient = False
params_8 = paddle.to_tensor(np.array([[1.0], [1.0], [1.0]], 'float32')).detach()
params_8.stop_gradient = False
params_9 = paddle.to_tensor(np.array([[1.0], [1.0], [1.0]], 'float32')).detach()
params_9.stop_gradient = False
params_10 = paddle.to_tensor(np.array([1.0, 1.0, 1.0], 'float32')).detach()
params_10.stop_gradient = False
params_11 = paddle.to_tensor(np.array([1.0, 1.0, 1.0], 'float32')).detach()
params_11.stop_gradient = False
result = rnn_layers('GRU', x, [hx], (params_0, params_1, params_2, params_3, params_4, params_5, params_6, params_7, params_8, params_9, params_10, params_11), True, 3, True, False)
upstream = paddle.to_tensor(np.array([[[1.0]]], 'float32'))
gradients = paddle.grad(result[0], [params_0, params_1, params_2, params_3, params_4, params_5, params_6, params_7, params_8, params_9, params_10, params_11], upstream, allow_unused=True)
actual = np.zeros((3, 1)) if gradients[0] is None else gradients[0].numpy()
expected = np.array([[0.0], [0.0], [0.0]])
bound = np.array([[2.81e-29], [1.45e-17], [2.92e-25]])
right = (abs(actual - expected) <= bound) | (actual == expected) | (np.isnan(actual) & np.isnan(expected))
np.set_printoptions(floatmode='unique')
print('expected:', expected)
print('actual:  ', actual)
raise SystemExit(0 if right.all() else 1)
