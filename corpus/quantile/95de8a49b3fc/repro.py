# quantile raises RuntimeError (a negative view)
# Found by fuzzops on torch 2.13.0+cpu. Exits with 0 once the bug is gone.
import numpy as np
import torch

print('expected: [1.0]')
print("actual, when found: RuntimeError: DispatchKey Negative doesn't correspond to a device", flush=True)
x = torch._neg_view(torch.from_numpy(np.array([-1.0], 'float32')))
result = torch.quantile(x, x.new_tensor((0.3,)), None, False, interpolation='linear')
print('actual:', result.numpy(force=True))
