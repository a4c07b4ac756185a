# as_strided accepts an invalid index
# Found by fuzzops on oneflow 0.9.0. Exits with 0 once the bug is gone.
import numpy as np
import oneflow as flow

x = flow.tensor(np.array([1.0], 'float32'), device='cpu')
print('expected: an exception: the view reaches past x')
try:
    result = flow.as_strided(x.flatten().clone(), (2,), (1,), 0)
    print('actual:', repr(result))
except Exception as error:
    print('actual:', repr(error))
else:
    raise SystemExit(1)
