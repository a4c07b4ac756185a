# zeta gives a wrong result (huge values)
# Found by fuzzops on tensorflow 2.22.0. Exits with 0 once the bug is gone.
import numpy as np
import tensorflow as tf

def program(x, other):
    return (tf.math.zeta(x, other),)

tf.config.set_visible_devices([], 'GPU')
x = tf.constant(np.array([2.0], 'float32'))
other = tf.constant(np.array([1e+20], 'float32'))
result = program(x, other)
actual = np.asarray(result[0].numpy(), 'float32')
expected = np.array([9.99999979959123e-21])
bound = np.array([2.52e-26])
right = (abs(actual - expected) <= bound) | (actual == expected) | (np.isnan(actual) & np.isnan(expected))
np.set_printoptions(floatmode='unique')
print('expected:', expected)
print('actual:  ', actual)
raise SystemExit(0 if right.all() else 1)
