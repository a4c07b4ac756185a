# pad raises NotImplementedError (mode=replicate, rank 5+)
# Found by fuzzops on oneflow 0.9.0. Exits with 0 once the bug is gone.
import numpy as np
import oneflow as flow
import oneflow.nn.functional as F

print('expected: [1.0]')
print('actual, when found: NotImplementedError: 3D replicate padding are not supported for now', flush=True)
x = flow.tensor(np.array([[[[[1.0]]]]], 'float32'), device='cpu')
result = F.pad(x, [0, 0, 0, 0, 0, 0], 'replicate', 0)
print('actual:', result.detach().numpy())
