# stft accepts an invalid count (center, negative hop_length)
# Found by fuzzops on tensorflow 2.22.0. Exits with 0 once the bug is gone.
import numpy as np
import tensorflow as tf

def program(x):
    result = tf.linalg.matrix_transpose(tf.signal.stft(x, 1, -1, 1, None))
    return tuple(result) if isinstance(result, (tuple, list)) else (result,)

tf.config.set_visible_devices([], 'GPU')
x = tf.constant(np.array([1.0], 'float32'))
print("expected: an exception: the frames' length and their distance must be positive")
try:
    result = program(x)
    print('actual:', repr(result[0]))
except Exception as error:
    print('actual:', repr(error))
else:
    raise SystemExit(1)
