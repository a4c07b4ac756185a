# scatter gives a gradient of the wrong shape for src
# Found by fuzzops on oneflow 0.9.0. Exits with 0 once the bug is gone.
import numpy as np
import oneflow as flow

x = flow.tensor(np.array([1.0], 'float32'), device='cpu')
index = flow.tensor(np.array([0], 'int64'), device='cpu')
src = flow.tensor(np.array([1.0, 1.0], 'float32'), device='cpu').requires_grad_()
result = flow.scatter(x, 0, index, src)
upstream = flow.tensor(np.array([1.0], 'float32'), device='cpu')
gradients = (result.requires_grad and result.backward(upstream), [leaf.grad for leaf in [src]])[1]
actual = (str(gradients[0].dtype).removeprefix('oneflow.'), tuple(gradients[0].shape))
expected = ('float32', (2,))
print('expected:', expected)
print('actual:  ', actual)
raise SystemExit(0 if actual == expected else 1)
