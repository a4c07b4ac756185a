# sum gives a wrong result (8+ elements, dim, half precision, rank 5+)
# Found by fuzzops on tensorflow 2.22.0. Exits with 0 once the bug is gone.
import numpy as np
import tensorflow as tf

def program(x):
    return (tf.math.reduce_sum(x, (3, 0, 2, 1), False),)

tf.config.set_visible_devices([], 'GPU')
x = tf.constant(np.full((2, 2, 3, 179, 2), 1.0, 'float16'))
result = program(x)
actual = np.asarray(result[0].numpy(), 'float16')
expected = np.array([2148.0, 2148.0])
bound = np.array([4.49, 4.49])
right = (abs(actual - expected) <= bound) | (actual == expected) | (np.isnan(actual) & np.isnan(expected))
np.set_printoptions(floatmode='unique')
print('expected:', expected)
print('actual:  ', actual)
raise SystemExit(0 if right.all() else 1)
