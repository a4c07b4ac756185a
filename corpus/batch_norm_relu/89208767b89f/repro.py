# batch_norm_relu gives a wrong gradient for x (bias, eps, float64, training, weight)
# Found by fuzzops on oneflow 0.9.0. Exits with 0 once the bug is gone.
import numpy as np
import oneflow as flow

x = flow.tensor(np.array([[0.52], [0.52], [0.52], [0.52], [0.52], [0.52]], 'float64'), device='cpu').requires_grad_()
weight = flow.tensor(np.array([1.0], 'float64'), device='cpu')
bias = flow.tensor(np.array([1.0], 'float64'), device='cpu')
result = flow._C.normalization_add_relu(x, moving_mean=None, moving_variance=None, gamma=weight, beta=bias, axis=1, epsilon=1e-12, momentum=0.1, is_training=True)
upstream = flow.tensor(np.array([[1.0], [2.0], [1.0], [2.0], [1.0], [2.0]], 'float64'), device='cpu')
gradients = (result.requires_grad and result.backward(upstream), [leaf.grad for leaf in [x]])[1]
actual = np.zeros((6, 1)) if gradients[0] is None else gradients[0].detach().numpy()
expected = np.array([[-500000.0], [500000.0], [-500000.0], [500000.0], [-500000.0], [500000.0]])
bound = np.array([[0.16], [0.22], [0.16], [0.22], [0.16], [0.22]])
right = (abs(actual - expected) <= bound) | (actual == expected) | (np.isnan(actual) & np.isnan(expected))
print('expected:', expected)
print('actual:  ', actual)
raise SystemExit(0 if right.all() else 1)
