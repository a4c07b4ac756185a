# lstm_cell raises ValueError in backward (8+ elements, an empty tensor)
# Found by fuzzops on paddle 3.3.1. Exits with 0 once the bug is gone.
import numpy as np
import paddle

def rnn_cell(cell, w_ih, w_hh, b_ih, b_hh):
    vars(cell).update(weight_ih=w_ih, weight_hh=w_hh, bias_ih=b_ih, bias_hh=b_hh)
    return cell

paddle.set_device('cpu')
print('expected: gradients')
print('actual, when found: ValueError: (InvalidArgument) Required tensor shall not be nullptr, but received nullptr.', flush=True)
x = paddle.to_tensor(np.zeros((0, 1), 'float32'))
hx = paddle.to_tensor(np.zeros((0, 2), 'float32'))
cx = paddle.to_tensor(np.zeros((0, 2), 'float32'))
w_ih = paddle.to_tensor(np.array([[1.0], [1.0], [1.0], [1.0], [1.0], [1.0], [1.0], [1.0]], 'float32')).detach()
w_ih.stop_gradient = False
w_hh = paddle.to_tensor(np.full((8, 2), 1.0, 'float32'))
result = rnn_cell(paddle.nn.LSTMCell(1, 1), w_ih, w_hh, None, None)(x, (hx, cx))[1]
upstream = paddle.to_tensor(np.zeros((0, 2), 'float32'))
gradients = paddle.grad(result[0], [w_ih], upstream, allow_unused=True)
print('actual:', [None if g is None else g.numpy() for g in gradients])
