# softplus_backward raises InvalidArgumentError (rank 7+)
# Found by fuzzops on tensorflow 2.22.0. Exits with 0 once the bug is gone.
import numpy as np
import tensorflow as tf

def program(grad_output, x):
    return (tf.raw_ops.SoftplusGrad(gradients=grad_output, features=x),)

tf.config.set_visible_devices([], 'GPU')
print('expected: [0.7310586]')
print('actual, when found: InvalidArgumentError: We only handle up to Tensor::dims() up to 8, not 9', flush=True)
grad_output = tf.constant(np.array([[[[[[[[[1.0]]]]]]]]], 'float32'))
x = tf.constant(np.array([[[[[[[[[1.0]]]]]]]]], 'float32'))
result = program(grad_output, x)
print('actual:', np.asarray(result[0].numpy(), 'float32'))
