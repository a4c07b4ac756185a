# batch_norm raises RuntimeError (half precision, running_mean, running_var)
# Found by fuzzops on oneflow 0.9.0. Exits with 0 once the bug is gone.
import numpy as np
import oneflow as flow
import oneflow.nn.functional as F

print('expected: [[0.0]]')
print('actual, when found: RuntimeError: InferDataType Failed. Expected kFloat16, but got kFloat', flush=True)
x = flow.tensor(np.array([[1.0]], 'float16'), device='cpu')
running_mean = flow.tensor(np.array([1.0], 'float32'), device='cpu')
running_var = flow.tensor(np.array([1.0], 'float32'), device='cpu')
result = (F.batch_norm(x, running_mean, running_var, None, None, False, 0.1, 1e-05), running_mean, running_var)
print('actual:', result[0].detach().numpy())
