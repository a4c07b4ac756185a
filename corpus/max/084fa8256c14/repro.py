# max raises InvalidArgumentError (dim, rank 7+)
# Found by fuzzops on tensorflow 2.22.0. Exits with 0 once the bug is gone.
import numpy as np
import tensorflow as tf

def program(x):
    return (tf.math.reduce_max(x, 0, False), tf.math.argmax(x, 0))

tf.config.set_visible_devices([], 'GPU')
print('expected: [1.0]')
print('actual, when found: InvalidArgumentError: Argmax and Argmin only support up to 7 input dimensions, but got 8. Inputs shape: [1,1,1,1,1,1,1,1]', flush=True)
x = tf.constant(np.array([[[[[[[[1.0]]]]]]]], 'float32'))
result = program(x)
print('actual:', np.asarray(result[0].numpy(), 'float32'))
