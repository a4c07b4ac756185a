# index_add accepts an invalid index
# Found by fuzzops on oneflow 0.9.0. Exits with 0 once the bug is gone.
import numpy as np
import oneflow as flow

x = flow.tensor(np.array([1.0], 'float32'), device='cpu')
index = flow.tensor(np.array([999], 'int64'), device='cpu')
source = flow.tensor(np.array([1.0], 'float32'), device='cpu')
print('expected: an exception: an index is out of range')
try:
    result = flow.index_add(x, 0, index, source, alpha=1)
    print('actual:', repr(result))
except Exception as error:
    print('actual:', repr(error))
else:
    raise SystemExit(1)
