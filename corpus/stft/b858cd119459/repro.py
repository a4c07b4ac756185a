# stft raises RuntimeError (an empty tensor, hop_length, pad_mode=constant)
# Found by fuzzops on torch 2.13.0+cpu. Exits with 0 once the bug is gone.
import numpy as np
import torch

print('expected: an empty complex64 tensor of shape (0, 1, 1)')
print('actual, when found: RuntimeError: MKL FFT error: Intel oneMKL DFTI ERROR: Inconsistent configuration parameters', flush=True)
x = torch.from_numpy(np.zeros((0, 1), 'float32'))
result = torch.stft(x, 1, 1, None, None, True, 'constant', False, None, True)
print('actual:', result.numpy(force=True))
