# prelu dies with SIGFPE (an empty tensor)
# Found by fuzzops on oneflow 0.9.0. Exits with 0 once the bug is gone.
import numpy as np
import oneflow as flow
import oneflow.nn.functional as F

print('expected: an empty float32 tensor of shape (1, 0)')
print('actual, when found: the process ends with SIGFPE', flush=True)
x = flow.tensor(np.zeros((1, 0), 'float32'), device='cpu')
weight = flow.tensor(np.zeros((0,), 'float32'), device='cpu')
result = F.prelu(x, weight)
print('actual:', result.detach().numpy())
