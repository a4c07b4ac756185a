# all raises TypeError (keepdim)
# Found by fuzzops on oneflow 0.9.0. Exits with 0 once the bug is gone.
import numpy as np
import oneflow as flow

print('expected: [True]')
print('actual, when found: TypeError: Error: reduce_all(): received an invalid combination of arguments. The valid signatures are:', flush=True)
x = flow.tensor(np.array([1.0], 'float32'), device='cpu')
result = flow.all(x, None, True)
print('actual:', result.detach().numpy())
