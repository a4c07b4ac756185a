# min gives a wrong secondary result (dim, NaN)
# Found by fuzzops on tensorflow 2.22.0. Exits with 0 once the bug is gone.
import numpy as np
import tensorflow as tf

def program(x):
    return (tf.math.reduce_min(x, 0, False), tf.math.argmin(x, 0))

tf.config.set_visible_devices([], 'GPU')
x = tf.constant(np.array([1.0, np.nan], 'float32'))
result = program(x)
actual = np.asarray(result[1].numpy(), 'int64')
expected = np.array(1, 'int64')
print('expected:', expected)
print('actual:  ', actual)
raise SystemExit(0 if np.array_equal(actual, expected) else 1)
