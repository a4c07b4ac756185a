# repeat_interleave raises ValueError (an empty tensor, dim)
# Found by fuzzops on tensorflow 2.22.0. Exits with 0 once the bug is gone.
import numpy as np
import tensorflow as tf

def program(x, repeats):
    return (tf.repeat(x, repeats, 1),)

tf.config.set_visible_devices([], 'GPU')
print('expected: an empty float32 tensor of shape (0, 2)')
print("actual, when found: ValueError: Tensor's shape (0, 2) is not compatible with supplied shape (0, 0).", flush=True)
x = tf.constant(np.zeros((0, 2), 'float32'))
repeats = tf.constant(np.array([0, 2], 'int64'))
result = program(x, repeats)
print('actual:', np.asarray(result[0].numpy(), 'float32'))
