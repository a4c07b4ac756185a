# select raises Exception in backward (an expanded view)
# Found by fuzzops on oneflow 0.9.0. Exits with 0 once the bug is gone.
import numpy as np
import oneflow as flow

print('expected: gradients')
print('actual, when found: Exception: index_copy_(): Number of indices (,2, ") should be equal to source.size(dim) (,1, ")', flush=True)
x = flow.as_strided(flow.tensor(np.array([1.0], 'float32'), device='cpu'), (2,), (0,), 0).requires_grad_()
result = flow.select(x, 0, 1)
upstream = flow.tensor(np.array(1.0, 'float32'), device='cpu')
gradients = (result.requires_grad and result.backward(upstream), [leaf.grad for leaf in [x]])[1]
print('actual:', [None if g is None else g.detach().numpy() for g in gradients])
