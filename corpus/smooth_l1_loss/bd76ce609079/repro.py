# smooth_l1_loss gives a wrong gradient for x
# Found by fuzzops on tensorflow 2.22.0. Exits with 0 once the bug is gone.
import numpy as np
import tensorflow as tf

def program(x, target):
    return (tf.compat.v1.losses.huber_loss(target, x, 1.0, 1.0, loss_collection=None, reduction='none'),)

tf.config.set_visible_devices([], 'GPU')
x = tf.constant(np.array([0.0], 'float32'))
target = tf.constant(np.array([1e-05], 'float32'))
upstream = tf.constant(np.array([1.0], 'float32'))
with tf.GradientTape() as tape:
    tape.watch(leaves := [x])
    result = program(x, target)
    targets = [tf.identity(result[0])]
found = tape.gradient(targets, leaves, [upstream])
gradients = [None if g is None else tf.convert_to_tensor(g) for g in found]
actual = np.zeros((1,)) if gradients[0] is None else np.asarray(gradients[0].numpy(), 'float32')
expected = np.array([-9.999999747378752e-06])
bound = np.array([1.32e-11])
right = (abs(actual - expected) <= bound) | (actual == expected) | (np.isnan(actual) & np.isnan(expected))
np.set_printoptions(floatmode='unique')
print('expected:', expected)
print('actual:  ', actual)
raise SystemExit(0 if right.all() else 1)
