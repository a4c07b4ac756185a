# unbind raises RuntimeError (an empty tensor)
# Found by fuzzops on oneflow 0.9.0. Exits with 0 once the bug is gone.
import numpy as np
import oneflow as flow

print('expected: a result')
print('actual, when found: RuntimeError: Error: chunk expects `chunks` to be greater than 0, got: 0', flush=True)
x = flow.tensor(np.zeros((0,), 'float32'), device='cpu')
result = tuple(flow.unbind(x, 0))
print('actual:', repr(result))
