# binary_cross_entropy_with_logits dies with SIGABRT (an empty tensor, pos_weight)
# Found by fuzzops on oneflow 0.9.0. Exits with 0 once the bug is gone.
import numpy as np
import oneflow as flow
import oneflow.nn.functional as F

print('expected: an empty float32 tensor of shape (0,)')
print('actual, when found: the process ends with SIGABRT: Check failed: src_dims_or_strides[i] == dst_dims_or_strides[i] (0 vs. 1)', flush=True)
x = flow.tensor(np.zeros((0,), 'float32'), device='cpu')
target = flow.tensor(np.zeros((0,), 'float32'), device='cpu')
pos_weight = flow.tensor(np.array([1.0], 'float32'), device='cpu')
result = F.binary_cross_entropy_with_logits(x, target, None, pos_weight, 'none')
print('actual:', result.detach().numpy())
