# argwhere raises UnimplementedError (half precision)
# Found by fuzzops on tensorflow 2.22.0. Exits with 0 once the bug is gone.
import numpy as np
import tensorflow as tf

def program(x):
    return (tf.where(x),)

tf.config.set_visible_devices([], 'GPU')
print('expected: [[0]]')
print('actual, when found: UnimplementedError: No WhereOp available for float16/half type on CPU; dying in CPU WhereOp to avoid silently creating costly copies from device.', flush=True)
x = tf.constant(np.array([1.0], 'float16'))
result = program(x)
print('actual:', np.asarray(result[0].numpy(), 'int64'))
