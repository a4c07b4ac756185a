# conv3d raises InvalidArgumentError (dilation, rank 5+)
# Found by fuzzops on tensorflow 2.22.0. Exits with 0 once the bug is gone.
import numpy as np
import tensorflow as tf

def program(x, weight):
    return (tf.transpose(tf.nn.conv3d(tf.transpose(x, [0, 2, 3, 4, 1]), tf.transpose(weight, [2, 3, 4, 1, 0]), [1, 1, 1, 1, 1], 'VALID', dilations=[1, 1, 1, 2, 1]), [0, 4, 1, 2, 3]),)

tf.config.set_visible_devices([], 'GPU')
print('expected: [1.0]')
print('actual, when found: InvalidArgumentError: CPU implementation of Conv3D currently only supports dilated rates of 1.', flush=True)
x = tf.constant(np.array([[[[[1.0]]]]], 'float32'))
weight = tf.constant(np.array([[[[[1.0]]]]], 'float32'))
result = program(x, weight)
print('actual:', np.asarray(result[0].numpy(), 'float32'))
