# addcdiv dies with SIGABRT in backward (an empty tensor, float64)
# Found by fuzzops on oneflow 0.9.0. Exits with 0 once the bug is gone.
import numpy as np
import oneflow as flow

print('expected: gradients')
print('actual, when found: the process ends with SIGABRT: Check failed: broadcast_dim > 0 (0 vs. 0)', flush=True)
x = flow.tensor(np.zeros((0,), 'float64'), device='cpu')
tensor1 = flow.tensor(np.zeros((0,), 'float64'), device='cpu')
tensor2 = flow.tensor(np.zeros((0,), 'float64'), device='cpu').requires_grad_()
result = flow.addcdiv(x, tensor1, tensor2, value=1)
upstream = flow.tensor(np.zeros((0,), 'float64'), device='cpu')
gradients = (result.requires_grad and result.backward(upstream), [leaf.grad for leaf in [tensor2]])[1]
print('actual:', [None if g is None else g.detach().numpy() for g in gradients])
