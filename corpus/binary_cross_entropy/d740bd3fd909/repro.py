# binary_cross_entropy gives a wrong gradient for x (small values)
# Found by fuzzops on oneflow 0.9.0. Exits with 0 once the bug is gone.
import numpy as np
import oneflow as flow
import oneflow.nn.functional as F

x = flow.tensor(np.array([1e-15], 'float32'), device='cpu').requires_grad_()
target = flow.tensor(np.array([1.0], 'float32'), device='cpu')
result = F.binary_cross_entropy(x, target, None, 'none')
upstream = flow.tensor(np.array([2.0], 'float32'), device='cpu')
gradients = (result.requires_grad and result.backward(upstream), [leaf.grad for leaf in [x]])[1]
actual = np.zeros((1,)) if gradients[0] is None else gradients[0].detach().numpy()
expected = np.array([-1999999992745012.5])
bound = np.array([2400000000.0])
right = (abs(actual - expected) <= bound) | (actual == expected) | (np.isnan(actual) & np.isnan(expected))
np.set_printoptions(floatmode='unique')
print('expected:', expected)
print('actual:  ', actual)
raise SystemExit(0 if right.all() else 1)
