# segment_reduce raises RuntimeError (an empty tensor, axis)
# Found by fuzzops on torch 2.13.0+cpu. Exits with 0 once the bug is gone.
import numpy as np
import torch

print('expected: an empty float32 tensor of shape (0, 1)')
print("actual, when found: RuntimeError: min(): Expected reduction dim to be specified for input.numel() == 0. Specify the reduction dim with the 'dim' argument.", flush=True)
x = torch.from_numpy(np.zeros((0, 1), 'float32'))
result = torch.segment_reduce(x, 'sum', lengths=torch.tensor((1,), device='cpu').repeat(0, 1), axis=1, initial=None)
print('actual:', result.numpy(force=True))
