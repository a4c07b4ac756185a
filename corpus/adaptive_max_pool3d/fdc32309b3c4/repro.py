# adaptive_max_pool3d gives a wrong gradient for x (rank 5+)
# Found by fuzzops on tensorflow 2.22.0. Exits with 0 once the bug is gone.
import numpy as np
import tensorflow as tf

def program(x):
    return (tf.transpose(tf.nn.max_pool3d(tf.transpose(x, [0, 2, 3, 4, 1]), [1, 1, 2], [1, 1, 2], 'VALID'), [0, 4, 1, 2, 3]),)

tf.config.set_visible_devices([], 'GPU')
x = tf.constant(np.array([[[[[1.0, 1.0]]]]], 'float32'))
upstream = tf.constant(np.array([[[[[1.0]]]]], 'float32'))
with tf.GradientTape() as tape:
    tape.watch(leaves := [x])
    result = program(x)
    targets = [tf.identity(result[0])]
found = tape.gradient(targets, leaves, [upstream])
gradients = [None if g is None else tf.convert_to_tensor(g) for g in found]
actual = np.zeros((1, 1, 1, 1, 2)) if gradients[0] is None else np.asarray(gradients[0].numpy(), 'float32')
expected = np.array([[[[[1.0, 0.0]]]]])
right = (actual == expected) | (np.isnan(actual) & np.isnan(expected))
np.set_printoptions(floatmode='unique')
print('expected:', expected)
print('actual:  ', actual)
raise SystemExit(0 if right.all() else 1)
