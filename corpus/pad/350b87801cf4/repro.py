# pad dies with SIGABRT (a 0-d tensor)
# Found by fuzzops on oneflow 0.9.0. Exits with 0 once the bug is gone.
import numpy as np
import oneflow as flow
import oneflow.nn.functional as F

print('expected: 1.0')
print('actual, when found: the process ends with SIGABRT: Check failed: num_dims > 0 (0 vs. 0) num_dims must greater than 0', flush=True)
x = flow.tensor(np.array(1.0, 'float32'), device='cpu')
result = F.pad(x, [], 'constant', -0.0)
print('actual:', result.detach().numpy())
