# igammac gives a wrong result (float64, large values)
# Found by fuzzops on tensorflow 2.22.0. Exits with 0 once the bug is gone.
import numpy as np
import tensorflow as tf

def program(x, other):
    return (tf.math.igammac(x, other),)

tf.config.set_visible_devices([], 'GPU')
x = tf.constant(np.array([2147483649.0], 'float64'))
other = tf.constant(np.array([2147483649.0], 'float64'))
result = program(x, other)
actual = np.asarray(result[0].numpy(), 'float64')
expected = np.array([0.4999971303833851])
bound = np.array([4.12e-05])
right = (abs(actual - expected) <= bound) | (actual == expected) | (np.isnan(actual) & np.isnan(expected))
np.set_printoptions(floatmode='unique')
print('expected:', expected)
print('actual:  ', actual)
raise SystemExit(0 if right.all() else 1)
