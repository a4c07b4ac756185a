# expand raises AssertionError (a 0-d tensor, as broadcast_to)
# Found by fuzzops on oneflow 0.9.0. Exits with 0 once the bug is gone.
import numpy as np
import oneflow as flow

print('expected: 1.0')
print("actual, when found: AssertionError: size of tensor doesn't exists", flush=True)
x = flow.tensor(np.array(1.0, 'float32'), device='cpu')
result = flow.broadcast_to(x, ())
print('actual:', result.detach().numpy())
