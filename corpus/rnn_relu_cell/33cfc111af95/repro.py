# rnn_relu_cell gives a gradient that varies for w_ih (an empty tensor)
# Found by fuzzops on oneflow 0.9.0. Exits with 0 once the bug is gone.
import numpy as np
import oneflow as flow

first_result = None
for attempt in range(300):
    x = flow.tensor(np.zeros((0, 1), 'float32'), device='cpu')
    hx = flow.tensor(np.zeros((0, 1), 'float32'), device='cpu')
    w_ih = flow.tensor(np.array([[1.0]], 'float32'), device='cpu').requires_grad_()
    w_hh = flow.tensor(np.array([[1.0]], 'float32'), device='cpu')
    result = gradients = None
    for size in [1]:
        junk = flow.tensor(np.full(size, attempt + 0.3, 'float32'), device='cpu')
        [junk + junk for _ in range(4)][-1].detach().numpy()
    result = flow._C.rnn_relu_cell(x, hx, w_ih, w_hh, None, None)
    upstream = flow.tensor(np.zeros((0, 1), 'float32'), device='cpu')
    gradients = (result.requires_grad and result.backward(upstream), [leaf.grad for leaf in [w_ih]])[1]
    actual = gradients[0].detach().numpy().copy()
    first_result = actual if first_result is None else first_result
    if not np.array_equal(actual, first_result, equal_nan=True):
        print('expected, as before:', first_result)
        print('actual:', actual)
        raise SystemExit(1)
