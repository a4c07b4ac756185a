# inv dies with SIGABRT
# Found by fuzzops on oneflow 0.9.0. Exits with 0 once the bug is gone.
import numpy as np
import oneflow as flow

print('expected: any result, or an exception')
print('actual, when found: the process ends with SIGABRT', flush=True)
x = flow.tensor(np.array([[1.0, 1.0], [1.0, 1.0]], 'float32'), device='cpu')
try:
    result = flow.linalg.inv(x)
    print('actual:', repr(result))
except Exception as error:
    print('actual:', repr(error))
