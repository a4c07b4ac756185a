# binary_cross_entropy_with_logits raises RuntimeError (weight)
# Found by fuzzops on oneflow 0.9.0. Exits with 0 once the bug is gone.
import numpy as np
import oneflow as flow
import oneflow.nn.functional as F

print('expected: [0.3132617]')
print('actual, when found: RuntimeError: (() vs (1,))', flush=True)
x = flow.tensor(np.array([1.0], 'float32'), device='cpu')
target = flow.tensor(np.array([1.0], 'float32'), device='cpu')
weight = flow.tensor(np.array(1.0, 'float32'), device='cpu')
result = F.binary_cross_entropy_with_logits(x, target, weight, None, 'none')
print('actual:', result.detach().numpy())
