# einsum raises InvalidArgumentError (negative x_labels, negative y_labels, y)
# Found by fuzzops on tensorflow 2.22.0. Exits with 0 once the bug is gone.
import numpy as np
import tensorflow as tf

def program(x, y):
    return (tf.einsum('...a,a...', x, y),)

tf.config.set_visible_devices([], 'GPU')
print('expected: [1.0]')
print('actual, when found: InvalidArgumentError: Output contains 1 broadcasting dimension(s) but no ellipsis (...) was found in the output subscripts.', flush=True)
x = tf.constant(np.array([1.0], 'float32'))
y = tf.constant(np.array([[1.0]], 'float32'))
result = program(x, y)
print('actual:', np.asarray(result[0].numpy(), 'float32'))
