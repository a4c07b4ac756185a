# conv_transpose1d dies with SIGABRT in backward
# Found by fuzzops on oneflow 0.9.0. Exits with 0 once the bug is gone.
import numpy as np
import oneflow as flow
import oneflow.nn.functional as F

print('expected: gradients')
print('actual, when found: the process ends with SIGABRT: Check failed: idx < Base::size() (1 vs. 1)', flush=True)
x = flow.tensor(np.array([[[1.0]]], 'float32'), device='cpu').requires_grad_()
weight = flow.tensor(np.array([[[1.0]]], 'float32'), device='cpu')
result = F.conv_transpose1d(x, weight, None, (1,), (0,), (0,), 1, (1,))
upstream = flow.tensor(np.array([[[1.0]]], 'float32'), device='cpu')
gradients = (result.requires_grad and result.backward(upstream), [leaf.grad for leaf in [x]])[1]
print('actual:', [None if g is None else g.detach().numpy() for g in gradients])
