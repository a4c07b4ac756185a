# binary_cross_entropy_with_logits gives a wrong gradient for target (pos_weight)
# Found by fuzzops on oneflow 0.9.0. Exits with 0 once the bug is gone.
import numpy as np
import oneflow as flow
import oneflow.nn.functional as F

x = flow.tensor(np.array([1.0], 'float32'), device='cpu')
target = flow.tensor(np.array([1.0], 'float32'), device='cpu').requires_grad_()
pos_weight = flow.tensor(np.array([1.0], 'float32'), device='cpu')
result = F.binary_cross_entropy_with_logits(x, target, None, pos_weight, 'none')
upstream = flow.tensor(np.array([0.5], 'float32'), device='cpu')
gradients = (result.requires_grad and result.backward(upstream), [leaf.grad for leaf in [target]])[1]
actual = np.zeros((1,)) if gradients[0] is None else gradients[0].detach().numpy()
expected = np.array([-0.5])
bound = np.array([1.3e-06])
right = (abs(actual - expected) <= bound) | (actual == expected) | (np.isnan(actual) & np.isnan(expected))
np.set_printoptions(floatmode='unique')
print('expected:', expected)
print('actual:  ', actual)
raise SystemExit(0 if right.all() else 1)
