# roll gives a wrong result (dims, huge shifts)
# Found by fuzzops on tensorflow 2.22.0. Exits with 0 once the bug is gone.
import numpy as np
import tensorflow as tf

def program(x):
    return (tf.roll(x, tf.constant((2147483648,), tf.int64), (0,)),)

tf.config.set_visible_devices([], 'GPU')
x = tf.constant(np.array([1.0, 1.0, 2.0], 'float32'))
result = program(x)
actual = np.asarray(result[0].numpy(), 'float32')
expected = np.array([1.0, 2.0, 1.0])
right = (actual == expected) | (np.isnan(actual) & np.isnan(expected))
np.set_printoptions(floatmode='unique')
print('expected:', expected)
print('actual:  ', actual)
raise SystemExit(0 if right.all() else 1)
