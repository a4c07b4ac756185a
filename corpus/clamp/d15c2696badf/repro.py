# clamp raises NotImplementedError (half precision, min)
# Found by fuzzops on oneflow 0.9.0. Exits with 0 once the bug is gone.
import numpy as np
import oneflow as flow

print('expected: [1.0]')
print('actual, when found: NotImplementedError: Error: Data type is not floating or integral type.', flush=True)
x = flow.tensor(np.array([1.0], 'float16'), device='cpu').requires_grad_()
result = flow.clamp(x, 1, None)
print('actual:', result.detach().numpy())
