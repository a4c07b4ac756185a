# div dies with SIGABRT in backward (broadcasting, rank 7+)
# Found by fuzzops on oneflow 0.9.0. Exits with 0 once the bug is gone.
import numpy as np
import oneflow as flow

x = flow.tensor(np.array([[1.0], [1.0]], 'float32'), device='cpu').requires_grad_()
other = flow.tensor(np.array([[[[[[[[1.0]]]]], [[[[[1.0]]]]]]]], 'float32'), device='cpu')
print('expected: gradients')
print('actual, when found: the process ends with SIGABRT: Check failed: cur_axis_is_reduced || y_dim == x_dim', flush=True)
result = flow.div(x, other)
upstream = flow.tensor(np.array([[[[[[[[1.0], [1.0]]]]], [[[[[1.0], [1.0]]]]]]]], 'float32'), device='cpu')
gradients = (result.requires_grad and result.backward(upstream), [leaf.grad for leaf in [x]])[1]
print('actual:', [None if g is None else g.detach().numpy() for g in gradients])
