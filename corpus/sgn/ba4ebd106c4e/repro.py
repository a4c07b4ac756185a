# sgn gives a wrong result (complex numbers, float64, tiny values)
# Found by fuzzops on tensorflow 2.22.0. Exits with 0 once the bug is gone.
import numpy as np
import tensorflow as tf

def program(x):
    return (tf.math.sign(x),)

tf.config.set_visible_devices([], 'GPU')
x = tf.constant(np.array([1e-200 + 0j], 'complex128'))
result = program(x)
actual = np.asarray(result[0].numpy(), 'complex128')
expected = np.array([(1+0j)])
bound = np.array([2.68e-15])
right = (abs(actual - expected) <= bound) | (actual == expected) | (np.isnan(actual) & np.isnan(expected))
np.set_printoptions(floatmode='unique')
print('expected:', expected)
print('actual:  ', actual)
raise SystemExit(0 if right.all() else 1)
