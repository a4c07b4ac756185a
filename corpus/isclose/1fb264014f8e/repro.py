# isclose gives a wrong result (infinity)
# Found by fuzzops on tensorflow 2.22.0. Exits with 0 once the bug is gone.
import numpy as np
import tensorflow as tf

def program(x, other):
    return (tf.experimental.numpy.isclose(x, other, 1e-05, 1e-08, False),)

tf.config.set_visible_devices([], 'GPU')
x = tf.constant(np.array([1.0], 'float32'))
other = tf.constant(np.array([np.inf], 'float32'))
result = program(x, other)
actual = np.asarray(result[0].numpy(), 'bool')
expected = np.array([False], 'bool')
print('expected:', expected)
print('actual:  ', actual)
raise SystemExit(0 if np.array_equal(actual, expected) else 1)
