# deform_conv2d gives a wrong gradient for weight (8+ elements, stride)
# Found by fuzzops on oneflow 0.9.0. Exits with 0 once the bug is gone.
import numpy as np
import oneflow as flow
import oneflow.nn.functional as F

x = flow.tensor(np.full((2, 1, 3, 3), 1.0, 'float32'), device='cpu')
offset = flow.tensor(np.full((2, 2, 2, 2), 1.0, 'float32'), device='cpu')
weight = flow.tensor(np.array([[[[1.0]]], [[[1.0]]], [[[1.0]]]], 'float32'), device='cpu').requires_grad_()
result = F.deform_conv2d(x, offset, weight, None, (2, 2), (0, 0), (1, 1), None)
upstream = flow.tensor(np.array([[[[3.0, 5.0], [7.0, 3.0]], [[5.0, 7.0], [3.0, 5.0]], [[7.0, 3.0], [5.0, 7.0]]], [[[3.0, 5.0], [7.0, 3.0]], [[5.0, 7.0], [3.0, 5.0]], [[7.0, 3.0], [5.0, 7.0]]]], 'float32'), device='cpu')
gradients = (result.requires_grad and result.backward(upstream), [leaf.grad for leaf in [weight]])[1]
actual = np.zeros((3, 1, 1, 1)) if gradients[0] is None else gradients[0].detach().numpy()
expected = np.array([[[[6.0]]], [[[10.0]]], [[[14.0]]]])
bound = np.array([[[[5.14e-05]]], [[[6.65e-05]]], [[[8.16e-05]]]])
right = (abs(actual - expected) <= bound) | (actual == expected) | (np.isnan(actual) & np.isnan(expected))
np.set_printoptions(floatmode='unique')
print('expected:', expected)
print('actual:  ', actual)
raise SystemExit(0 if right.all() else 1)
