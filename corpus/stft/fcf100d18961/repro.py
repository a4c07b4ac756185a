# stft raises RuntimeError (return_complex, win_length, window)
# Found by fuzzops on oneflow 0.9.0. Exits with 0 once the bug is gone.
import numpy as np
import oneflow as flow

print('expected: a float32 tensor of shape (3, 4, 2)')
print('actual, when found: RuntimeError: Error: The following conditions are not currently supported: win_length<n_fft and the window function is customized', flush=True)
x = flow.tensor(np.array([1.0, 1.0, 1.0], 'float32'), device='cpu')
window = flow.tensor(np.array([1.0], 'float32'), device='cpu')
result = flow.stft(x, 4, None, 1, window, True, 'reflect', False, True, False)
print('actual:', result.detach().numpy())
