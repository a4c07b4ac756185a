# bernoulli accepts an invalid range
# Found by fuzzops on tensorflow 2.22.0. Exits with 0 once the bug is gone.
import numpy as np
import tensorflow as tf

def program(x):
    result = tf.cast(tf.random.stateless_binomial(tf.shape(x), tf.random.get_global_generator().uniform_full_int([2], tf.int32), tf.ones_like(x), x), x.dtype)
    return tuple(result) if isinstance(result, (tuple, list)) else (result,)

tf.config.set_visible_devices([], 'GPU')
x = tf.constant(np.array([2.0], 'float32'))
print('expected: an exception: a probability is outside [0, 1]')
try:
    result = program(x)
    print('actual:', repr(result[0]))
except Exception as error:
    print('actual:', repr(error))
else:
    raise SystemExit(1)
