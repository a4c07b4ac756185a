# var gives a wrong result (8+ elements, correction, half precision, large values)
# Found by fuzzops on tensorflow 2.22.0. Exits with 0 once the bug is gone.
import numpy as np
import tensorflow as tf

def program(x):
    return (tf.math.reduce_variance(x, None, False),)

tf.config.set_visible_devices([], 'GPU')
x = np.full((156,), 1.0, 'float16')
x.flat[[149, 150, 151, 152, 153, 154, 155]] = [100.0, 100.0, 100.0, 100.0, 100.0, 100.0, 100.0]
x = tf.constant(x)
result = program(x)
actual = np.asarray(result[0].numpy(), 'float16')
expected = np.array(420.05436390532543)
bound = np.array(2.77)
right = (abs(actual - expected) <= bound) | (actual == expected) | (np.isnan(actual) & np.isnan(expected))
np.set_printoptions(floatmode='unique')
print('expected:', expected)
print('actual:  ', actual)
raise SystemExit(0 if right.all() else 1)
