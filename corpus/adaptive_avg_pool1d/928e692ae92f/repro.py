# adaptive_avg_pool1d gives a wrong result (half precision, huge values)
# Found by fuzzops on tensorflow 2.22.0. Exits with 0 once the bug is gone.
import numpy as np
import tensorflow as tf

def program(x):
    return (tf.transpose(tf.nn.avg_pool1d(tf.transpose(x, [0, 2, 1]), [4], [4], 'VALID'), [0, 2, 1]),)

tf.config.set_visible_devices([], 'GPU')
x = tf.constant(np.array([[[10000.0, 1.0, 1.0, 60000.0]]], 'float16'))
result = program(x)
actual = np.asarray(result[0].numpy(), 'float16')
expected = np.array([[[17500.5]]])
bound = np.array([[[34.4]]])
right = (abs(actual - expected) <= bound) | (actual == expected) | (np.isnan(actual) & np.isnan(expected))
np.set_printoptions(floatmode='unique')
print('expected:', expected)
print('actual:  ', actual)
raise SystemExit(0 if right.all() else 1)
