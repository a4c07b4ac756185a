# pairwise_distance dies with SIGABRT (an empty tensor)
# Found by fuzzops on oneflow 0.9.0. Exits with 0 once the bug is gone.
import numpy as np
import oneflow as flow
import oneflow.nn.functional as F

print('expected: 0.0')
print('actual, when found: the process ends with SIGABRT: Check failed: n > 0 (0 vs. 0)', flush=True)
x = flow.tensor(np.zeros((0,), 'float32'), device='cpu')
other = flow.tensor(np.zeros((0,), 'float32'), device='cpu')
result = F.pairwise_distance(x, other, p=2.0, eps=1e-06, keepdim=False)
print('actual:', result.detach().numpy())
