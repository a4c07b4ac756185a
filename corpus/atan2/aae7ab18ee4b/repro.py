# atan2 gives a wrong gradient for other (huge values)
# Found by fuzzops on oneflow 0.9.0. Exits with 0 once the bug is gone.
import numpy as np
import oneflow as flow

x = flow.tensor(np.array([3e+38], 'float32'), device='cpu').requires_grad_()
other = flow.tensor(np.array([1.0], 'float32'), device='cpu').requires_grad_()
result = flow.atan2(x, other)
upstream = flow.tensor(np.array([2.0], 'float32'), device='cpu')
gradients = (result.requires_grad and result.backward(upstream), [leaf.grad for leaf in [x, other]])[1]
actual = np.zeros((1,)) if gradients[1] is None else gradients[1].detach().numpy()
expected = np.array([-6.666666654449432e-39])
bound = np.array([1.71e+38])
right = (abs(actual - expected) <= bound) | (actual == expected) | (np.isnan(actual) & np.isnan(expected))
np.set_printoptions(floatmode='unique')
print('expected:', expected)
print('actual:  ', actual)
raise SystemExit(0 if right.all() else 1)
