# rms_norm raises RuntimeError
# Found by fuzzops on oneflow 0.9.0. Exits with 0 once the bug is gone.
import numpy as np
import oneflow as flow

print('expected: [0.999995]')
print('actual, when found: RuntimeError: Cannot find the kernel matching Current OperatorConf.  The Info of OperatorConf are', flush=True)
x = flow.tensor(np.array([1.0], 'float32'), device='cpu')
result = flow._C.rms_norm(x, None, (1,), 1e-05)
print('actual:', result.detach().numpy())
