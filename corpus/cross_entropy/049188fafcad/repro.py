# cross_entropy accepts an invalid shape (probabilities, weight)
# Found by fuzzops on oneflow 0.9.0. Exits with 0 once the bug is gone.
import numpy as np
import oneflow as flow
import oneflow.nn.functional as F

x = flow.tensor(np.array([[1.0]], 'float32'), device='cpu')
probabilities = flow.tensor(np.array([[1.0]], 'float32'), device='cpu')
weight = flow.tensor(np.array([1.0, 1.0], 'float32'), device='cpu')
print('expected: an exception: a parameter has the wrong length')
try:
    result = F.cross_entropy(x, probabilities, weight, -100, 'none', 0.0)
    print('actual:', repr(result))
except Exception as error:
    print('actual:', repr(error))
else:
    raise SystemExit(1)
