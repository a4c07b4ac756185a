# stft raises RuntimeError (an empty tensor)
# Found by fuzzops on torch 2.13.0+cpu. Exits with 0 once the bug is gone.
import numpy as np
import torch

print('expected: an empty complex64 tensor of shape (0, 3, 4)')
print('actual, when found: RuntimeError: Expected 2D or 3D (batch mode) tensor with possibly 0 batch size and other non-zero dimensions for input, but got: [1, 0, 3]', flush=True)
x = torch.from_numpy(np.zeros((0, 3), 'float32'))
result = torch.stft(x, 4, None, None, None, True, 'reflect', False, None, True)
print('actual:', result.numpy(force=True))
