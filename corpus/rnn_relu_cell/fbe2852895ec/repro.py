# rnn_relu_cell dies with SIGABRT (invalid call)
# Found by fuzzops on oneflow 0.9.0. Exits with 0 once the bug is gone.
import numpy as np
import oneflow as flow

print('expected: an exception: x is a matrix, and the biases come together')
print('actual, when found: the process ends with SIGABRT: Check failed: index < tp()->NumAxes() (1 vs. 1)  Shape: (1,) visit index: 1 > num_axes: 1', flush=True)
x = flow.tensor(np.array([1.0], 'float32'), device='cpu')
hx = flow.tensor(np.array([1.0], 'float32'), device='cpu')
w_ih = flow.tensor(np.array([1.0], 'float32'), device='cpu')
w_hh = flow.tensor(np.array([1.0], 'float32'), device='cpu')
try:
    result = flow._C.rnn_relu_cell(x, hx, w_ih, w_hh, None, None)
    print('actual:', repr(result))
except Exception as error:
    print('actual:', repr(error))
