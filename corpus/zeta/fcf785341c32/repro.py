# zeta gives a wrong gradient for other (huge values)
# Found by fuzzops on tensorflow 2.22.0. Exits with 0 once the bug is gone.
import numpy as np
import tensorflow as tf

def program(x, other):
    return (tf.math.zeta(x, other),)

tf.config.set_visible_devices([], 'GPU')
x = tf.constant(np.array([1.4], 'float32'))
other = tf.constant(np.array([1e+20], 'float32'))
upstream = tf.constant(np.array([1.0], 'float32'))
with tf.GradientTape() as tape:
    tape.watch(leaves := [other])
    result = program(x, other)
    targets = [tf.identity(result[0])]
found = tape.gradient(targets, leaves, [upstream])
gradients = [None if g is None else tf.convert_to_tensor(g) for g in found]
actual = np.zeros((1,)) if gradients[0] is None else np.asarray(gradients[0].numpy(), 'float32')
expected = np.array([-1.000001069901477e-28])
bound = np.array([8.4e-34])
right = (abs(actual - expected) <= bound) | (actual == expected) | (np.isnan(actual) & np.isnan(expected))
np.set_printoptions(floatmode='unique')
print('expected:', expected)
print('actual:  ', actual)
raise SystemExit(0 if right.all() else 1)
