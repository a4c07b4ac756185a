# pow gives a wrong result (float64)
# Found by fuzzops on tensorflow 2.22.0. Exits with 0 once the bug is gone.
import numpy as np
import tensorflow as tf

def program(x, other):
    return (tf.math.pow(x, other),)

tf.config.set_visible_devices([], 'GPU')
x = tf.constant(np.array([1.0, 1.0, 1.0, 0.6978388103965384], 'float64'))
other = tf.constant(np.array([1.0, 1.0, 1.0, 100.0], 'float64'))
result = program(x, other)
actual = np.asarray(result[0].numpy(), 'float64')
expected = np.array([1.0, 1.0, 1.0, 2.3741705459365776e-16])
bound = np.array([9.3e-16, 9.3e-16, 9.3e-16, 2.4e-31])
right = (abs(actual - expected) <= bound) | (actual == expected) | (np.isnan(actual) & np.isnan(expected))
np.set_printoptions(floatmode='unique')
print('expected:', expected)
print('actual:  ', actual)
raise SystemExit(0 if right.all() else 1)
