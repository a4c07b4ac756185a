# stft dies with SIGFPE (hop_length, onesided, return_complex)
# Found by fuzzops on oneflow 0.9.0. Exits with 0 once the bug is gone.
import numpy as np
import oneflow as flow

print('expected: [1.0, 0.0]')
print('actual, when found: the process ends with SIGFPE', flush=True)
x = flow.tensor(np.array([1.0], 'float32'), device='cpu')
result = flow.stft(x, 1, 1, None, None, True, 'reflect', False, False, False)
print('actual:', result.detach().numpy())
