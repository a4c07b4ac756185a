# bessel_j1 gives a wrong result (float64)
# Found by fuzzops on tensorflow 2.22.0. Exits with 0 once the bug is gone.
import numpy as np
import tensorflow as tf

def program(x):
    return (tf.math.special.bessel_j1(x),)

tf.config.set_visible_devices([], 'GPU')
x = tf.constant(np.array([6e-306], 'float64'))
result = program(x)
actual = np.asarray(result[0].numpy(), 'float64')
expected = np.array([3e-306])
bound = np.array([8.94e-308])
right = (abs(actual - expected) <= bound) | (actual == expected) | (np.isnan(actual) & np.isnan(expected))
np.set_printoptions(floatmode='unique')
print('expected:', expected)
print('actual:  ', actual)
raise SystemExit(0 if right.all() else 1)
