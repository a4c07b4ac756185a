# rms_norm raises RuntimeError (bfloat16, weight)
# Found by fuzzops on oneflow 0.9.0. Exits with 0 once the bug is gone.
import numpy as np
import oneflow as flow

print('expected: [1.0]')
print('actual, when found: RuntimeError: RuntimeError: Can only calculate the mean of floating types.', flush=True)
x = flow.tensor(np.array([1.0], 'float32'), device='cpu').to(flow.bfloat16)
weight = flow.tensor(np.array([1.0], 'float32'), device='cpu').to(flow.bfloat16)
result = flow._C.rms_layer_norm(x, weight, 1e-05)
print('actual:', result.detach().numpy())
