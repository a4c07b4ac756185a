# index_fill raises InvalidArgumentError (an empty tensor)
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
    return (move_axis(tf.tensor_scatter_nd_update(move_axis(x, 1, 0), tf.reshape(index, [-1, 1]), as_updates(value, move_axis(x, 1, 0), tf.reshape(index, [-1, 1]))), 0, 1),)

tf.config.set_visible_devices([], 'GPU')
print('expected: an empty float32 tensor of shape (0, 1)')
print('actual, when found: InvalidArgumentError: Indices and updates specified for empty output shape', flush=True)
x = tf.constant(np.zeros((0, 1), 'float32'))
index = tf.constant(np.array([0], 'int64'))
value = tf.constant(np.array(1.0, 'float32'))
result = program(x, index, value)
print('actual:', np.asarray(result[0].numpy(), 'float32'))
