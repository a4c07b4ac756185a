# gru dies with SIGABRT in backward (2+ params, 3+ params, 8+ elements, an empty tensor, bidirectional, has_biases)
# Found by fuzzops on oneflow 0.9.0. Exits with 0 once the bug is gone.
import numpy as np
import oneflow as flow

print('expected: gradients')
print('actual, when found: the process ends with SIGABRT: Check failed: rows > 0 (0 vs. 0)', flush=True)
x = flow.tensor(np.zeros((1, 0, 1), 'float32'), device='cpu').requires_grad_()
hx = flow.tensor(np.zeros((2, 0, 3), 'float32'), device='cpu')
params_0 = flow.tensor(np.array([[1.0], [1.0], [1.0], [1.0], [1.0], [1.0], [1.0], [1.0], [1.0]], 'float32'), device='cpu')
params_1 = flow.tensor(np.full((9, 3), 1.0, 'float32'), device='cpu')
params_2 = flow.tensor(np.array([1.0, 1.0, 1.0, 1.0, 1.0, 1.0, 1.0, 1.0, 1.0], 'float32'), device='cpu')
params_3 = flow.tensor(np.array([1.0, 1.0, 1.0, 1.0, 1.0, 1.0, 1.0, 1.0, 1.0], 'float32'), device='cpu')
params_4 = flow.tensor(np.array([[1.0], [1.0], [1.0], [1.0], [1.0], [1.0], [1.0], [1.0], [1.0]], 'float32'), device='cpu')
params_5 = flow.tensor(np.full((9, 3), 1.0, 'float32'), device='cpu')
params_6 = flow.tensor(np.array([1.0, 1.0, 1.0, 1.0, 1.0, 1.0, 1.0, 1.0, 1.0], 'float32'), device='cpu')
params_7 = flow.tensor(np.array([1.0, 1.0, 1.0, 1.0, 1.0, 1.0, 1.0, 1.0, 1.0], 'float32'), device='cpu')
result = flow._C.gru(x, hx, [params_0, params_1, params_2, params_3, params_4, params_5, params_6, params_7], True, 1, 0.0, True, True, False)
upstream = flow.tensor(np.zeros((1, 0, 6), 'float32'), device='cpu')
gradients = (result[0].requires_grad and result[0].backward(upstream), [leaf.grad for leaf in [x]])[1]
print('actual:', [None if g is None else g.detach().numpy() for g in gradients])
