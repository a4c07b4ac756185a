# xlog1py gives a wrong result (bfloat16, infinity, tiny values)
# Found by fuzzops on tensorflow 2.22.0. Exits with 0 once the bug is gone.
import numpy as np
import tensorflow as tf

def program(x, other):
    return (tf.math.xlog1py(x, other),)

tf.config.set_visible_devices([], 'GPU')
x = tf.constant(np.array([9.1835e-41], 'float32').astype(tf.bfloat16.as_numpy_dtype))
other = tf.constant(np.array([np.inf], 'float32').astype(tf.bfloat16.as_numpy_dtype))
result = program(x, other)
actual = np.asarray(result[0].numpy(), 'float32')
expected = np.array([np.inf])
right = (actual == expected) | (np.isnan(actual) & np.isnan(expected))
np.set_printoptions(floatmode='unique')
print('expected:', expected)
print('actual:  ', actual)
raise SystemExit(0 if right.all() else 1)
