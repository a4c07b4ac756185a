# reflection_pad2d_backward raises InvalidArgumentError (an empty tensor)
# Found by fuzzops on tensorflow 2.22.0. Exits with 0 once the bug is gone.
import numpy as np
import tensorflow as tf

def program(grad_output, x):
    return (tf.raw_ops.MirrorPadGrad(input=grad_output, paddings=[(0, 0), (0, 0), (0, 0), (0, 0)], mode='REFLECT'),)

tf.config.set_visible_devices([], 'GPU')
print('expected: an empty float32 tensor of shape (0, 1, 1, 1)')
print('actual, when found: InvalidArgumentError: Total paddings must be less than the input dimension size: 0 was not less than 0', flush=True)
grad_output = tf.constant(np.zeros((0, 1, 1, 1), 'float32'))
x = tf.constant(np.zeros((0, 1, 1, 1), 'float32'))
result = program(grad_output, x)
print('actual:', np.asarray(result[0].numpy(), 'float32'))
