# setitem raises RuntimeError (an empty tensor, None in key)
# Found by fuzzops on oneflow 0.9.0. Exits with 0 once the bug is gone.
import numpy as np
import oneflow as flow

print('expected: an empty float32 tensor of shape (0,)')
print('actual, when found: RuntimeError: expand dims must enable view, please try to set ONEFLOW_DISABLE_VIEW=0', flush=True)
x = flow.tensor(np.zeros((0,), 'float32'), device='cpu')
value = flow.tensor(np.zeros((0,), 'float32'), device='cpu')
result = ((copy := x.clone()).__setitem__(np.s_[None,], value), copy)[1]
print('actual:', result.detach().numpy())
