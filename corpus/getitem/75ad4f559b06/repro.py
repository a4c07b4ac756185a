# getitem raises RuntimeError (a tensor in key, int32 indices)
# Found by fuzzops on oneflow 0.9.0. Exits with 0 once the bug is gone.
import numpy as np
import oneflow as flow

print('expected: [1.0]')
print('actual, when found: RuntimeError: InferDataType Failed. Expected kInt64, but got kInt32', flush=True)
x = flow.tensor(np.array([[1.0]], 'float32'), device='cpu')
key_0 = flow.tensor(np.array([0], 'int64'), device='cpu')
key_1 = flow.tensor(np.array([0], 'int32'), device='cpu')
result = x[key_0, key_1]
print('actual:', result.detach().numpy())
