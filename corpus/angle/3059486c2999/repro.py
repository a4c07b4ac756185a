# angle gives a wrong result (complex numbers, float64, negative values)
# Found by fuzzops on tensorflow 2.22.0. Exits with 0 once the bug is gone.
import numpy as np
import tensorflow as tf

def program(x):
    return (tf.math.angle(x),)

tf.config.set_visible_devices([], 'GPU')
x = tf.constant(np.array([-1 + 5e-324j], 'complex128'))
result = program(x)
actual = np.asarray(result[0].numpy(), 'float64')
expected = np.array([3.141592653589793])
bound = np.array([2.93e-15])
right = (abs(actual - expected) <= bound) | (actual == expected) | (np.isnan(actual) & np.isnan(expected))
np.set_printoptions(floatmode='unique')
print('expected:', expected)
print('actual:  ', actual)
raise SystemExit(0 if right.all() else 1)
