# repeat_interleave accepts an invalid count (negative indices)
# Found by fuzzops on tensorflow 2.22.0. Exits with 0 once the bug is gone.
import numpy as np
import tensorflow as tf

def program(x, repeats):
    result = tf.repeat(x, repeats, None)
    return tuple(result) if isinstance(result, (tuple, list)) else (result,)

tf.config.set_visible_devices([], 'GPU')
x = tf.constant(np.array([1.0, 1.0], 'float32'))
repeats = tf.constant(np.array([0, -2], 'int64'))
print('expected: an exception: a size is negative')
try:
    result = program(x, repeats)
    print('actual:', repr(result[0]))
except Exception as error:
    print('actual:', repr(error))
else:
    raise SystemExit(1)
