# var raises RuntimeError in backward (bfloat16)
# Found by fuzzops on oneflow 0.9.0. Exits with 0 once the bug is gone.
import numpy as np
import oneflow as flow

print('expected: gradients')
print('actual, when found: RuntimeError: Error: Variance op not support backward for bfloat16 yet!', flush=True)
x = flow.tensor(np.array([1.0, 1.0], 'float32'), device='cpu').to(flow.bfloat16).requires_grad_()
result = flow.var(x, None, True, False)
upstream = flow.tensor(np.array(1.0, 'float32'), device='cpu').to(flow.bfloat16)
gradients = (result.requires_grad and result.backward(upstream), [leaf.grad for leaf in [x]])[1]
print('actual:', [None if g is None else g.detach().numpy() for g in gradients])
