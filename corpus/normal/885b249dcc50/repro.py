# normal accepts an invalid range (negative values, std)
# Found by fuzzops on tensorflow 2.22.0. Exits with 0 once the bug is gone.
import numpy as np
import tensorflow as tf

def program(mean, std):
    result = tf.random.stateless_normal(tf.broadcast_dynamic_shape(tf.shape(mean), tf.shape(std)), tf.random.get_global_generator().uniform_full_int([2], tf.int32), mean, std, mean.dtype)
    return tuple(result) if isinstance(result, (tuple, list)) else (result,)

tf.config.set_visible_devices([], 'GPU')
mean = tf.constant(np.array([1.0], 'float32'))
std = tf.constant(np.array([-1.0], 'float32'))
print('expected: an exception: a deviation is negative')
try:
    result = program(mean, std)
    print('actual:', repr(result[0]))
except Exception as error:
    print('actual:', repr(error))
else:
    raise SystemExit(1)
