# stft raises AssertionError
# Found by fuzzops on paddle 3.3.1. Exits with 0 once the bug is gone.
import numpy as np
import paddle

paddle.set_device('cpu')
print('expected: a complex64 tensor of shape (3, 4)')
print('actual, when found: AssertionError: n_fft should be in (0, seq_length(3)], but got 4.', flush=True)
x = paddle.to_tensor(np.array([1.0, 1.0, 1.0], 'float32'))
result = paddle.signal.stft(x, 4, None, None, None, True, 'reflect', False, None)
print('actual:', result.numpy())
