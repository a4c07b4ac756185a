# instance_norm raises RuntimeError (bfloat16)
# Found by fuzzops on oneflow 0.9.0. Exits with 0 once the bug is gone.
import numpy as np
import oneflow as flow

print('expected: [0.0, 0.0]')
print('actual, when found: RuntimeError: RuntimeError: Can only calculate the mean of floating types.', flush=True)
x = flow.tensor(np.array([[[1.0, 1.0]]], 'float32'), device='cpu').to(flow.bfloat16)
result = [(m := flow.nn.InstanceNorm1d(1, 1e-05)), vars(m).update(weight=None, bias=None), m(x)][-1]
print('actual:', result.detach().numpy())
