# matrix_norm accepts an invalid rank (negative dim, ord, repeated dim)
# Found by fuzzops on tensorflow 2.22.0. Exits with 0 once the bug is gone.
import numpy as np
import tensorflow as tf

def program(x):
    result = tf.norm(x, 1, (-1, 0), False)
    return tuple(result) if isinstance(result, (tuple, list)) else (result,)

tf.config.set_visible_devices([], 'GPU')
x = tf.constant(np.array([1.0], 'float32'))
print('expected: an exception: a matrix needs two axes')
try:
    result = program(x)
    print('actual:', repr(result[0]))
except Exception as error:
    print('actual:', repr(error))
else:
    raise SystemExit(1)
