# unravel_index raises InvalidArgumentError (an empty tensor)
# Found by fuzzops on tensorflow 2.22.0. Exits with 0 once the bug is gone.
import numpy as np
import tensorflow as tf

def program(x):
    result = tuple(tf.unstack(tf.unravel_index(x, tf.constant((1,), x.dtype))))
    return tuple(result) if isinstance(result, (tuple, list)) else (result,)

tf.config.set_visible_devices([], 'GPU')
print('expected: an empty int64 tensor of shape (0,)')
print('actual, when found: InvalidArgumentError: received empty tensor indices: Tensor<type: int64 shape: [0] values: >', flush=True)
x = tf.constant(np.zeros((0,), 'int64'))
result = program(x)
print('actual:', np.asarray(result[0].numpy(), 'int64'))
