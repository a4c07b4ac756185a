# stft raises RuntimeError (an empty tensor, hop_length, return_complex)
# Found by fuzzops on oneflow 0.9.0. Exits with 0 once the bug is gone.
import numpy as np
import oneflow as flow

print('expected: an empty float32 tensor of shape (0, 1, 1, 2)')
print('actual, when found: RuntimeError: 2D or 3D (batch mode) tensor expected for input, but got: 3', flush=True)
x = flow.tensor(np.zeros((0, 1), 'float32'), device='cpu')
result = flow.stft(x, 1, 1, None, None, True, 'reflect', False, True, False)
print('actual:', result.detach().numpy())
