# masked_fill raises NotImplementedError (bfloat16, scalar value)
# Found by fuzzops on oneflow 0.9.0. Exits with 0 once the bug is gone.
import numpy as np
import oneflow as flow

print('expected: [1.0]')
print('actual, when found: NotImplementedError: Error: Only support floating or integral data type.', flush=True)
x = flow.tensor(np.array([1.0], 'float32'), device='cpu').to(flow.bfloat16)
mask = flow.tensor(np.array([True], 'bool'), device='cpu')
result = flow.masked_fill(x, mask, 1)
print('actual:', result.detach().numpy())
