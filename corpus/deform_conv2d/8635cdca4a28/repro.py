# deform_conv2d gives a wrong gradient for x
# Found by fuzzops on oneflow 0.9.0. Exits with 0 once the bug is gone.
import numpy as np
import oneflow as flow
import oneflow.nn.functional as F

x = flow.tensor(np.array([[[[1.0, 1.0]]]], 'float32'), device='cpu').requires_grad_()
offset = flow.tensor(np.array([[[[0.5, 1.0]], [[1.0, 1.0]]]], 'float32'), device='cpu')
weight = flow.tensor(np.array([[[[1.0]]], [[[1.0]]]], 'float32'), device='cpu')
result = F.deform_conv2d(x, offset, weight, None, (1, 1), (0, 0), (1, 1), None)
upstream = flow.tensor(np.array([[[[1.0, 2.0]], [[1.0, 2.0]]]], 'float32'), device='cpu')
gradients = (result.requires_grad and result.backward(upstream), [leaf.grad for leaf in [x]])[1]
actual = np.zeros((1, 1, 1, 2)) if gradients[0] is None else gradients[0].detach().numpy()
expected = np.array([[[[0.0, 1.0]]]])
bound = np.array([[[[4.79e-07, 1.92e-06]]]])
right = (abs(actual - expected) <= bound) | (actual == expected) | (np.isnan(actual) & np.isnan(expected))
np.set_printoptions(floatmode='unique')
print('expected:', expected)
print('actual:  ', actual)
raise SystemExit(0 if right.all() else 1)
