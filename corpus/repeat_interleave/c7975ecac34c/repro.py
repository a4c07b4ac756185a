# repeat_interleave raises TypeError
# Found by fuzzops on oneflow 0.9.0. Exits with 0 once the bug is gone.
import numpy as np
import oneflow as flow

print('expected: an empty float32 tensor of shape (0,)')
print('actual, when found: TypeError: Error: repeat_interleave(): received an invalid combination of arguments. The valid signatures are:', flush=True)
x = flow.tensor(np.array([1.0], 'float32'), device='cpu')
repeats = flow.tensor(np.array([0], 'int64'), device='cpu')
result = flow.repeat_interleave(x, repeats)
print('actual:', result.detach().numpy())
