# index_fill gives a wrong gradient for value
# Found by fuzzops on tensorflow 2.22.0. Exits with 0 once the bug is gone.
import numpy as np
import tensorflow as tf

def move_axis(x, source, destination):
    order = list(range(x.shape.rank))
    order.insert(order[destination], order.pop(source))
    return tf.transpose(x, order)

def as_updates(values, x, coordinates):
    shape = tf.concat([tf.shape(coordinates)[:-1], tf.shape(x)[coordinates.shape[-1]:]], 0)
    return tf.broadcast_to(values, shape)

def program(x, index, value):
    return (move_axis(tf.tensor_scatter_nd_update(move_axis(x, 0, 0), tf.reshape(index, [-1, 1]), as_updates(value, move_axis(x, 0, 0), tf.reshape(index, [-1, 1]))), 0, 0),)

tf.config.set_visible_devices([], 'GPU')
x = tf.constant(np.array([1.0], 'float32'))
index = tf.constant(np.array([0, 0], 'int64'))
value = tf.constant(np.array(1.0, 'float32'))
upstream = tf.constant(np.array([1.0], 'float32'))
with tf.GradientTape() as tape:
    tape.watch(leaves := [value])
    result = program(x, index, value)
    targets = [tf.identity(result[0])]
found = tape.gradient(targets, leaves, [upstream])
gradients = [None if g is None else tf.convert_to_tensor(g) for g in found]
actual = np.zeros(()) if gradients[0] is None else np.asarray(gradients[0].numpy(), 'float32')
expected = np.array(1.0)
right = (actual == expected) | (np.isnan(actual) & np.isnan(expected))
np.set_printoptions(floatmode='unique')
print('expected:', expected)
print('actual:  ', actual)
raise SystemExit(0 if right.all() else 1)
