# pad raises NotImplementedError (bfloat16)
# Found by fuzzops on oneflow 0.9.0. Exits with 0 once the bug is gone.
import numpy as np
import oneflow as flow
import oneflow.nn.functional as F

print('expected: [1.0]')
print('actual, when found: NotImplementedError: Error: Data type should be floating, bool or integral type.', flush=True)
x = flow.tensor(np.array([1.0], 'float32'), device='cpu').to(flow.bfloat16)
result = F.pad(x, [], 'constant', 0)
print('actual:', result.detach().numpy())
