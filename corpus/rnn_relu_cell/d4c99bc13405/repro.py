# rnn_relu_cell gives a wrong result (NaN)
# Found by fuzzops on paddle 3.3.1. Exits with 0 once the bug is gone.
import numpy as np
import paddle
import paddle.nn.functional as F
from types import SimpleNamespace

def cell_of(w_ih, w_hh, b_ih, b_hh, activation=paddle.tanh):
    return SimpleNamespace(
        weight_ih=w_ih, weight_hh=w_hh, bias_ih=b_ih, bias_hh=b_hh, proj_size=0,
        _gate_activation=paddle.nn.functional.sigmoid,
        **dict.fromkeys(('_activation', '_activation_fn'), activation),
    )

paddle.set_device('cpu')
x = paddle.to_tensor(np.array([[1.0]], 'float32'))
hx = paddle.to_tensor(np.array([[np.nan]], 'float32'))
w_ih = paddle.to_tensor(np.array([[1.0]], 'float32'))
w_hh = paddle.to_tensor(np.array([[1.0]], 'float32'))
result = paddle.nn.SimpleRNNCell.forward(cell_of(w_ih, w_hh, None, None, F.relu), x, hx)[0]
actual = result.numpy()
expected = np.array([[np.nan]])
right = (actual == expected) | (np.isnan(actual) & np.isnan(expected))
np.set_printoptions(floatmode='unique')
print('expected:', expected)
print('actual:  ', actual)
raise SystemExit(0 if right.all() else 1)
