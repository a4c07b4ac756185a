# argwhere raises InvalidArgumentError (a 0-d tensor)
# Found by fuzzops on tensorflow 2.22.0. Exits with 0 once the bug is gone.
import numpy as np
import tensorflow as tf

def program(x):
    return (tf.where(x),)

tf.config.set_visible_devices([], 'GPU')
print('expected: an empty int64 tensor of shape (1, 0)')
print('actual, when found: InvalidArgumentError: WhereOp : Unhandled input dimensions: 0', flush=True)
x = tf.constant(np.array(1.0, 'float32'))
result = program(x)
print('actual:', np.asarray(result[0].numpy(), 'int64'))
