# sequence_mask gives a wrong result (huge values, int64, maxlen)
# Found by fuzzops on tensorflow 2.22.0. Exits with 0 once the bug is gone.
import numpy as np
import tensorflow as tf

def program(x):
    return (tf.sequence_mask(x, 1, 'int64'),)

tf.config.set_visible_devices([], 'GPU')
x = tf.constant(np.array([2147483648], 'int64'))
result = program(x)
actual = np.asarray(result[0].numpy(), 'int64')
expected = np.array([[1]], 'int64')
print('expected:', expected)
print('actual:  ', actual)
raise SystemExit(0 if np.array_equal(actual, expected) else 1)
