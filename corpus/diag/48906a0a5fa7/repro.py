# diag raises TorchRuntimeError (huge diagonal, negative diagonal)
# Found by fuzzops on torch/compile 2.13.0+cpu. Exits with 0 once the bug is gone.
import numpy as np
import torch

def program(x):
    return (torch.diag(x, -9223372036854775807),)

print('expected: an empty float32 tensor of shape (0,)')
print('actual, when found: TorchRuntimeError: RuntimeError when making fake tensor call', flush=True)
x = torch.from_numpy(np.array([[1.0, 1.0]], 'float32'))
compiled = torch.compile(program, fullgraph=True)
result = compiled(x)
print('actual:', result[0].numpy(force=True))
