# gelu gives a wrong gradient for x (approximate=tanh, huge values)
# Found by fuzzops on oneflow 0.9.0. Exits with 0 once the bug is gone.
import numpy as np
import oneflow as flow
import oneflow.nn.functional as F

x = flow.tensor(np.array([1e+20], 'float32'), device='cpu').requires_grad_()
result = F.gelu(x, 'tanh')
upstream = flow.tensor(np.array([2.0], 'float32'), device='cpu')
gradients = (result.requires_grad and result.backward(upstream), [leaf.grad for leaf in [x]])[1]
actual = np.zeros((1,)) if gradients[0] is None else gradients[0].detach().numpy()
expected = np.array([2.0])
bound = np.array([3.11e-06])
right = (abs(actual - expected) <= bound) | (actual == expected) | (np.isnan(actual) & np.isnan(expected))
np.set_printoptions(floatmode='unique')
print('expected:', expected)
print('actual:  ', actual)
raise SystemExit(0 if right.all() else 1)
