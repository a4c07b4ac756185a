# rms_norm gives a wrong gradient for x (large values, weight)
# Found by fuzzops on oneflow 0.9.0. Exits with 0 once the bug is gone.
import numpy as np
import oneflow as flow

x = flow.tensor(np.array([100000000.0], 'float32'), device='cpu').requires_grad_()
weight = flow.tensor(np.array([10000.0], 'float32'), device='cpu')
result = flow._C.rms_layer_norm(x, weight, 1e-05)
upstream = flow.tensor(np.array([1.0], 'float32'), device='cpu')
gradients = (result.requires_grad and result.backward(upstream), [leaf.grad for leaf in [x]])[1]
actual = np.zeros((1,)) if gradients[0] is None else gradients[0].detach().numpy()
expected = np.array([0.0])
bound = np.array([1.2e-09])
right = (abs(actual - expected) <= bound) | (actual == expected) | (np.isnan(actual) & np.isnan(expected))
np.set_printoptions(floatmode='unique')
print('expected:', expected)
print('actual:  ', actual)
raise SystemExit(0 if right.all() else 1)
