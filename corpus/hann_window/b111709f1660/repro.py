# hann_window gives a wrong result
# Found by fuzzops on tensorflow 2.22.0. Exits with 0 once the bug is gone.
import numpy as np
import tensorflow as tf

def program():
    return (tf.signal.hann_window(3, True, tf.as_dtype('float32')),)

tf.config.set_visible_devices([], 'GPU')
result = program()
actual = np.asarray(result[0].numpy(), 'float32')
expected = np.array([0.0, 0.7499999999999999, 0.7500000000000002])
bound = np.array([1.14e-06, 1.87e-06, 2.02e-06])
right = (abs(actual - expected) <= bound) | (actual == expected) | (np.isnan(actual) & np.isnan(expected))
np.set_printoptions(floatmode='unique')
print('expected:', expected)
print('actual:  ', actual)
raise SystemExit(0 if right.all() else 1)
