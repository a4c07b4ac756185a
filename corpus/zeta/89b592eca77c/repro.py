# zeta gives a wrong result (small values)
# Found by fuzzops on tensorflow 2.22.0. Exits with 0 once the bug is gone.
import numpy as np
import tensorflow as tf

def program(x, other):
    return (tf.math.zeta(x, other),)

tf.config.set_visible_devices([], 'GPU')
x = tf.constant(np.array([1.0000001], 'float32'))
other = tf.constant(np.array([1e-08], 'float32'))
result = program(x, other)
actual = np.asarray(result[0].numpy(), 'float32')
expected = np.array([108388828.77683172])
bound = np.array([266.0])
right = (abs(actual - expected) <= bound) | (actual == expected) | (np.isnan(actual) & np.isnan(expected))
np.set_printoptions(floatmode='unique')
print('expected:', expected)
print('actual:  ', actual)
raise SystemExit(0 if right.all() else 1)
