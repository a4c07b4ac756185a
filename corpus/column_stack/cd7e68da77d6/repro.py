# column_stack dies with SIGABRT in backward (2+ tensors, an empty tensor)
# Found by fuzzops on oneflow 0.9.0. Exits with 0 once the bug is gone.
import numpy as np
import oneflow as flow

print('expected: gradients')
print('actual, when found: the process ends with SIGABRT: Check failed: rows > 0 (0 vs. 0)', flush=True)
tensors_0 = flow.tensor(np.zeros((0,), 'float32'), device='cpu').requires_grad_()
tensors_1 = flow.tensor(np.zeros((0,), 'float32'), device='cpu')
result = flow.column_stack([tensors_0, tensors_1])
upstream = flow.tensor(np.zeros((0, 2), 'float32'), device='cpu')
gradients = (result.requires_grad and result.backward(upstream), [leaf.grad for leaf in [tensors_0]])[1]
print('actual:', [None if g is None else g.detach().numpy() for g in gradients])
