# argmax raises RuntimeError (a 0-d tensor, dim)
# Found by fuzzops on oneflow 0.9.0. Exits with 0 once the bug is gone.
import numpy as np
import oneflow as flow

print('expected: 0')
print("actual, when found: RuntimeError: number of dims don't match in permute", flush=True)
x = flow.tensor(np.array(1.0, 'float32'), device='cpu')
result = flow.argmax(x, 0, False)
print('actual:', result.detach().numpy())
