# gru raises RuntimeError (2+ params, 3+ params, 8+ elements, an empty tensor, num_layers)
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
print('expected: an empty float32 tensor of shape (1, 0, 3)')
print('actual, when found: RuntimeError: (PreconditionNotMet) Tensor holds no memory. Call Tensor::mutable_data firstly.', flush=True)
x = paddle.to_tensor(np.zeros((1, 0, 1), 'float32'))
hx = paddle.to_tensor(np.zeros((2, 0, 3), 'float32'))
params_0 = paddle.to_tensor(np.array([[1.0], [1.0], [1.0], [1.0], [1.0], [1.0], [1.0], [1.0], [1.0]], 'float32'))
params_1 = paddle.to_tensor(np.full((9, 3), 1.0, 'float32'))
params_2 = paddle.to_tensor(np.full((9, 3), 1.0, 'float32'))
params_3 = paddle.to_tensor(np.full((9, 3), 1.0, 'float32'))
result = rnn_layers('GRU', x, [hx], (params_0, params_1, params_2, params_3), False, 2, True, False)
print('actual:', result[0].numpy())
