# quantile raises RuntimeError (dim)
# Found by fuzzops on oneflow 0.9.0. Exits with 0 once the bug is gone.
import numpy as np
import oneflow as flow

print('expected: 1.0')
print('actual, when found: RuntimeError: for now oneflow.quantile only support `input` tensor with 2 dims.', flush=True)
x = flow.tensor(np.array([1.0], 'float32'), device='cpu')
result = flow.quantile(x, 0.0, 0, False, 'linear')
print('actual:', result.detach().numpy())
