# fmod dies with SIGFPE (huge values, integers, negative values)
# Found by fuzzops on oneflow 0.9.0. Exits with 0 once the bug is gone.
import numpy as np
import oneflow as flow

print('expected: [0]')
print('actual, when found: the process ends with SIGFPE', flush=True)
x = flow.tensor(np.array([-2147483648], 'int32'), device='cpu')
other = flow.tensor(np.array([-1], 'int32'), device='cpu')
result = flow.fmod(x, other)
print('actual:', result.detach().numpy())
