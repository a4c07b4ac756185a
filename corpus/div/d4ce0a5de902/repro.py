# div dies with SIGFPE (huge values, integers, negative values, rounding_mode=floor)
# Found by fuzzops on oneflow 0.9.0. Exits with 0 once the bug is gone.
import numpy as np
import oneflow as flow

x = flow.tensor(np.array([-2147483648], 'int32'), device='cpu')
other = flow.tensor(np.array([-1], 'int32'), device='cpu')
print('expected: any result, or an exception')
print('actual, when found: the process ends with SIGFPE', flush=True)
try:
    result = flow.floor_divide(x, other)
    print('actual:', result.detach().numpy())
except Exception as error:
    print('actual:', repr(error))
