# batch_norm gives a wrong gradient for x (a storage offset, bias, running_mean, running_var, weight)
# Found by fuzzops on oneflow 0.9.0. Exits with 0 once the bug is gone.
import numpy as np
import oneflow as flow
import oneflow.nn.functional as F

x = flow.tensor(np.array([[1.0]], 'float32'), device='cpu').requires_grad_()
running_mean = flow.tensor(np.array([1.0], 'float32'), device='cpu')
running_var = flow.tensor(np.array([1.0], 'float32'), device='cpu')
weight = flow.as_strided(flow.tensor(np.array([7.0, 1.0], 'float32'), device='cpu'), (1,), (1,), 1)
bias = flow.tensor(np.array([1.0], 'float32'), device='cpu')
result = (F.batch_norm(x, running_mean, running_var, weight, bias, False, 0.1, 1e-05), running_mean, running_var)
upstream = flow.tensor(np.array([[1.0]], 'float32'), device='cpu')
gradients = (result[0].requires_grad and result[0].backward(upstream), [leaf.grad for leaf in [x]])[1]
actual = np.zeros((1, 1)) if gradients[0] is None else gradients[0].detach().numpy()
expected = np.array([[0.9999950000374996]])
bound = np.array([[1.6e-06]])
right = (abs(actual - expected) <= bound) | (actual == expected) | (np.isnan(actual) & np.isnan(expected))
print('expected:', expected)
print('actual:  ', actual)
raise SystemExit(0 if right.all() else 1)
