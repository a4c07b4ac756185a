# index_add raises InvalidArgumentError (an empty tensor)
# Found by fuzzops on tensorflow 2.22.0. Exits with 0 once the bug is gone.
import numpy as np
import tensorflow as tf

def move_axis(x, source, destination):
    order = list(range(x.shape.rank))
    order.insert(order[destination], order.pop(source))
    return tf.transpose(x, order)

def program(x, index, source):
    return (move_axis(tf.tensor_scatter_nd_add(move_axis(x, 1, 0), tf.reshape(index, [-1, 1]), move_axis(source, 1, 0)), 0, 1),)

tf.config.set_visible_devices([], 'GPU')
print('expected: an empty float32 tensor of shape (0, 1)')
print('actual, when found: InvalidArgumentError: Indices and updates specified for empty output shape', flush=True)
x = tf.constant(np.zeros((0, 1), 'float32'))
index = tf.constant(np.array([0], 'int64'))
source = tf.constant(np.zeros((0, 1), 'float32'))
result = program(x, index, source)
print('actual:', np.asarray(result[0].numpy(), 'float32'))
