# batch_norm_relu gives a wrong secondary result (bias, large values, negative values, running_mean, running_var, training, weight)
# Found by fuzzops on oneflow 0.9.0. Exits with 0 once the bug is gone.
import numpy as np
import oneflow as flow

x = flow.tensor(np.array([[-7711.0], [-7710.0]], 'float32'), device='cpu')
running_mean = flow.tensor(np.array([1.0], 'float32'), device='cpu')
running_var = flow.tensor(np.array([1.0], 'float32'), device='cpu')
weight = flow.tensor(np.array([1.0], 'float32'), device='cpu')
bias = flow.tensor(np.array([-1.0], 'float32'), device='cpu')
result = (flow._C.normalization_add_relu(x, moving_mean=running_mean, moving_variance=running_var, gamma=weight, beta=bias, axis=1, epsilon=1e-05, momentum=0.1, is_training=True), running_mean, running_var)
actual = result[2].detach().numpy()
expected = np.array([0.95])
bound = np.array([0.0016])
right = (abs(actual - expected) <= bound) | (actual == expected) | (np.isnan(actual) & np.isnan(expected))
print('expected:', expected)
print('actual:  ', actual)
raise SystemExit(0 if right.all() else 1)
