# tensor_split dies with SIGABRT
# Found by fuzzops on oneflow 0.9.0. Exits with 0 once the bug is gone.
import numpy as np
import oneflow as flow

print('expected: [1.0]')
print('actual, when found: the process ends with SIGABRT: Check failed: large_slice_param.elem_cnt() == small_slice_param.elem_cnt() (1 vs. 2)', flush=True)
x = flow.tensor(np.array([1.0], 'float32'), device='cpu')
result = tuple(flow.tensor_split(x, (2,), 0))
print('actual:', result[0].detach().numpy())
