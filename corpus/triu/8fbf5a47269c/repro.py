# triu raises InvalidArgumentError (negative diagonal)
# Found by fuzzops on tensorflow 2.22.0. Exits with 0 once the bug is gone.
import numpy as np
import tensorflow as tf

def program(x):
    return (tf.linalg.band_part(x, np.int64(2), np.int64(-1)),)

tf.config.set_visible_devices([], 'GPU')
print('expected: [[1.0]]')
print('actual, when found: InvalidArgumentError: num_lower must be negative or less or equal to number of rows (1) got: 2', flush=True)
x = tf.constant(np.array([[1.0]], 'float32'))
result = program(x)
print('actual:', np.asarray(result[0].numpy(), 'float32'))
