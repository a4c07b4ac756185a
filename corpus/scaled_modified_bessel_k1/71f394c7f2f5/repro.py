# scaled_modified_bessel_k1 gives a wrong result (tiny values)
# Found by fuzzops on tensorflow 2.22.0. Exits with 0 once the bug is gone.
import numpy as np
import tensorflow as tf

def program(x):
    return (tf.math.special.bessel_k1e(x),)

tf.config.set_visible_devices([], 'GPU')
x = tf.constant(np.array([1.1754944e-38], 'float32'))
result = program(x)
actual = np.asarray(result[0].numpy(), 'float32')
expected = np.array([8.507059173023462e+37])
bound = np.array([2.04e+32])
right = (abs(actual - expected) <= bound) | (actual == expected) | (np.isnan(actual) & np.isnan(expected))
np.set_printoptions(floatmode='unique')
print('expected:', expected)
print('actual:  ', actual)
raise SystemExit(0 if right.all() else 1)
