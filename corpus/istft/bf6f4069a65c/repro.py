# istft raises RuntimeError (complex numbers, hop_length)
# Found by fuzzops on torch 2.13.0+cpu. Exits with 0 once the bug is gone.
import numpy as np
import torch

print('expected: [1.0]')
print("actual, when found: RuntimeError: min(): Expected reduction dim to be specified for input.numel() == 0. Specify the reduction dim with the 'dim' argument.", flush=True)
x = torch.from_numpy(np.array([[1 + 0j]], 'complex64'))
result = torch.istft(x, 1, 1, None, None, True, False, None, None, False)
print('actual:', result.numpy(force=True))
