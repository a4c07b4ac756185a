# argsort gives a wrong result (NaN)
# Found by fuzzops on tensorflow 2.22.0. Exits with 0 once the bug is gone.
import numpy as np
import tensorflow as tf

def program(x):
    return (tf.argsort(x, -1, 'ASCENDING', False),)

tf.config.set_visible_devices([], 'GPU')
x = tf.constant(np.array([1.0, 2.0, np.nan, 1.0], 'float32'))
result = program(x)
actual = np.asarray(result[0].numpy(), 'int32')
expected = np.array([0, 3, 1, 2], 'int32')
print('expected:', expected)
print('actual:  ', actual)
raise SystemExit(0 if np.array_equal(actual, expected) else 1)
