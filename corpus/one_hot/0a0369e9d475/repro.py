# one_hot raises RuntimeError (determinism, int32 indices)
# Found by fuzzops on oneflow 0.9.0. Exits with 0 once the bug is gone.
import numpy as np
import oneflow as flow
import oneflow.nn.functional as F

print('expected: [0, 1]')
print('actual, when found: RuntimeError: Error: allocate failed', flush=True)
for attempt in range(300):
    x = flow.tensor(np.array([[1]], 'int32'), device='cpu')
    result = gradients = None
    for size in [4]:
        junk = flow.tensor(np.full(size, attempt + 0.3, 'float32'), device='cpu')
        [junk + junk for _ in range(4)][-1].detach().numpy()
    result = F.one_hot(x, -1, 1, 0)
    print('actual:', result.detach().numpy())
