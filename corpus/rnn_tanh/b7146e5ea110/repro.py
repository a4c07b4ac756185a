# rnn_tanh dies of an invalid memory access (invalid call)
# Found by fuzzops on paddle 3.3.1. Exits with 0 once the bug is gone.
import signal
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
signal.signal(signal.SIGABRT, signal.SIG_DFL)  # A handler may hang on a damaged heap.
print('expected: an exception: a tensor has the wrong rank')
print('actual, when found: the process ends with SIGSEGV', flush=True)
x = paddle.to_tensor(np.array([[[1.0]]], 'float32'))
hx = paddle.to_tensor(np.array([[[1.0]]], 'float32'))
params_0 = paddle.to_tensor(np.array([1.0], 'float32'))
try:
    result = rnn_layers('RNN_TANH', x, [hx], (params_0,), False, 1, True, False)
    print('actual:', repr(result))
except Exception as error:
    print('actual:', repr(error))
