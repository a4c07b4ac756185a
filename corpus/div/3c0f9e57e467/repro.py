# div dies with SIGFPE (huge values, integers, negative values, rounding_mode=trunc)
# Found by fuzzops on torch 2.13.0+cpu. Exits with 0 once the bug is gone.
import numpy as np
import torch

print('expected: any result, or an exception')
print('actual, when found: the process ends with SIGFPE', flush=True)
x = torch.from_numpy(np.array([-2147483648], 'int32'))
other = torch.from_numpy(np.array([-1], 'int32'))
try:
    result = torch.div(x, other, rounding_mode='trunc')
    print('actual:', repr(result))
except Exception as error:
    print('actual:', repr(error))
