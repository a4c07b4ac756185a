# scatter_nd_add raises InvalidArgumentError
# Found by fuzzops on tensorflow 2.22.0. Exits with 0 once the bug is gone.
import numpy as np
import tensorflow as tf

def program(x, index, updates):
    return (tf.tensor_scatter_nd_add(x, index, updates),)

tf.config.set_visible_devices([], 'GPU')
print('expected: [2.0]')
print('actual, when found: InvalidArgumentError: Updates shape must have rank at least one. Found:[]', flush=True)
x = tf.constant(np.array([1.0], 'float32'))
index = tf.constant(np.array([0], 'int64'))
updates = tf.constant(np.array(1.0, 'float32'))
result = program(x, index, updates)
print('actual:', np.asarray(result[0].numpy(), 'float32'))
