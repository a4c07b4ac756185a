# unique raises RuntimeError (a 0-d tensor)
# Found by fuzzops on oneflow 0.9.0. Exits with 0 once the bug is gone.
import numpy as np
import oneflow as flow

print('expected: [1.0]')
print('actual, when found: RuntimeError: (0 vs 1)', flush=True)
x = flow.tensor(np.array(1.0, 'float32'), device='cpu')
result = flow.unique(x, True, False, False, flow.int64)
print('actual:', result.detach().numpy())
