# matrix_exp gives a wrong result (large values)
# Found by fuzzops on tensorflow 2.22.0. Exits with 0 once the bug is gone.
import numpy as np
import tensorflow as tf

def program(x):
    return (tf.linalg.expm(x),)

tf.config.set_visible_devices([], 'GPU')
x = tf.constant(np.array([[30.0]], 'float32'))
result = program(x)
actual = np.asarray(result[0].numpy(), 'float32')
expected = np.array([[10686474581524.463]])
bound = np.array([[2490000000.0]])
right = (abs(actual - expected) <= bound) | (actual == expected) | (np.isnan(actual) & np.isnan(expected))
np.set_printoptions(floatmode='unique')
print('expected:', expected)
print('actual:  ', actual)
raise SystemExit(0 if right.all() else 1)
