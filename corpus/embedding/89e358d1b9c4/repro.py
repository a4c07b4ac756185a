# embedding dies with SIGABRT (invalid index, padding_idx)
# Found by fuzzops on oneflow 0.9.0. Exits with 0 once the bug is gone.
import numpy as np
import oneflow as flow
import oneflow.nn.functional as F

print('expected: an exception: an index is out of range')
print('actual, when found: the process ends with SIGABRT: Check failed: indice >= 0 && indice < emb_size', flush=True)
x = flow.tensor(np.array([30], 'int64'), device='cpu')
weight = flow.tensor(np.array([[1.0]], 'float32'), device='cpu')
try:
    result = F.embedding(x, weight, 0, None, 2.0, False)
    print('actual:', repr(result))
except Exception as error:
    print('actual:', repr(error))
