# sqrt gives a wrong result (complex numbers, huge values)
# Found by fuzzops on tensorflow 2.22.0. Exits with 0 once the bug is gone.
import numpy as np
import tensorflow as tf

def program(x):
    return (tf.math.sqrt(x),)

tf.config.set_visible_devices([], 'GPU')
x = tf.constant(np.array([3.4028235e+38 + 0j], 'complex64'))
result = program(x)
actual = np.asarray(result[0].numpy(), 'complex64')
expected = np.array([(1.844674352395373e+19+0j)])
bound = np.array([17700000000000.0])
right = (abs(actual - expected) <= bound) | (actual == expected) | (np.isnan(actual) & np.isnan(expected))
np.set_printoptions(floatmode='unique')
print('expected:', expected)
print('actual:  ', actual)
raise SystemExit(0 if right.all() else 1)
