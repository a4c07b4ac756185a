# as_strided gives a gradient of the wrong shape for x
# Found by fuzzops on oneflow 0.9.0. Exits with 0 once the bug is gone.
import numpy as np
import oneflow as flow

x = flow.tensor(np.array([1.0], 'float32'), device='cpu').requires_grad_()
result = flow.as_strided(x.flatten().clone(), (0,), (0,), 0)
upstream = flow.tensor(np.zeros((0,), 'float32'), device='cpu')
gradients = (result.requires_grad and result.backward(upstream), [leaf.grad for leaf in [x]])[1]
actual = (str(gradients[0].dtype).removeprefix('oneflow.'), tuple(gradients[0].shape))
expected = ('float32', (1,))
print('expected:', expected)
print('actual:  ', actual)
raise SystemExit(0 if actual == expected else 1)
