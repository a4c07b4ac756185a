# adaptive_max_pool1d gives a wrong result (NaN)
# Found by fuzzops on tensorflow 2.22.0. Exits with 0 once the bug is gone.
import numpy as np
import tensorflow as tf

def program(x):
    return (tf.transpose(tf.nn.max_pool1d(tf.transpose(x, [0, 2, 1]), [1], [1], 'VALID'), [0, 2, 1]),)

tf.config.set_visible_devices([], 'GPU')
x = tf.constant(np.array([[[np.nan]]], 'float32'))
result = program(x)
actual = np.asarray(result[0].numpy(), 'float32')
expected = np.array([[[np.nan]]])
right = (actual == expected) | (np.isnan(actual) & np.isnan(expected))
np.set_printoptions(floatmode='unique')
print('expected:', expected)
print('actual:  ', actual)
raise SystemExit(0 if right.all() else 1)
