# vector_norm dies with SIGABRT (an empty tensor)
# Found by fuzzops on oneflow 0.9.0. Exits with 0 once the bug is gone.
import numpy as np
import oneflow as flow

print('expected: 0.0')
print('actual, when found: the process ends with SIGABRT: Check failed: n > 0 (0 vs. 0)', flush=True)
x = flow.tensor(np.zeros((0,), 'float32'), device='cpu')
result = flow.linalg.vector_norm(x, 2, None, False, dtype=None)
print('actual:', result.detach().numpy())
