# binary_cross_entropy_with_logits gives a wrong gradient for x (pos_weight, zero)
# Found by fuzzops on tensorflow 2.22.0. Exits with 0 once the bug is gone.
import numpy as np
import tensorflow as tf

def program(x, target, pos_weight):
    return (tf.nn.weighted_cross_entropy_with_logits(target, x, pos_weight),)

tf.config.set_visible_devices([], 'GPU')
x = tf.constant(np.array([0.0], 'float32'))
target = tf.constant(np.array([1.0], 'float32'))
pos_weight = tf.constant(np.array([1.0], 'float32'))
upstream = tf.constant(np.array([1.0], 'float32'))
with tf.GradientTape() as tape:
    tape.watch(leaves := [x])
    result = program(x, target, pos_weight)
    targets = [tf.identity(result[0])]
found = tape.gradient(targets, leaves, [upstream])
gradients = [None if g is None else tf.convert_to_tensor(g) for g in found]
actual = np.zeros((1,)) if gradients[0] is None else np.asarray(gradients[0].numpy(), 'float32')
expected = np.array([-0.5])
bound = np.array([1.74e-06])
right = (abs(actual - expected) <= bound) | (actual == expected) | (np.isnan(actual) & np.isnan(expected))
np.set_printoptions(floatmode='unique')
print('expected:', expected)
print('actual:  ', actual)
raise SystemExit(0 if right.all() else 1)
