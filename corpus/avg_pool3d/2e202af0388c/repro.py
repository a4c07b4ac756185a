# avg_pool3d gives a wrong result (8+ elements, NaN, rank 5+)
# Found by fuzzops on tensorflow 2.22.0. Exits with 0 once the bug is gone.
import numpy as np
import tensorflow as tf

def program(x):
    return (tf.transpose(tf.nn.avg_pool3d(tf.transpose(x, [0, 2, 3, 4, 1]), [1, 1, 2], [1, 1, 2], 'VALID'), [0, 4, 1, 2, 3]),)

tf.config.set_visible_devices([], 'GPU')
x = np.full((1, 8, 1, 1, 2), 1.0, 'float32')
x.flat[[15]] = [np.nan]
x = tf.constant(x)
result = program(x)
actual = np.asarray(result[0].numpy(), 'float32')
expected = np.array([[[[[1.0]]], [[[1.0]]], [[[1.0]]], [[[1.0]]], [[[1.0]]], [[[1.0]]], [[[1.0]]], [[[np.nan]]]]])
bound = np.array([[[[[7.5e-07]]], [[[7.5e-07]]], [[[7.5e-07]]], [[[7.5e-07]]], [[[7.5e-07]]], [[[7.5e-07]]], [[[7.5e-07]]], [[[0.0]]]]])
right = (abs(actual - expected) <= bound) | (actual == expected) | (np.isnan(actual) & np.isnan(expected))
np.set_printoptions(floatmode='unique')
print('expected:', expected)
print('actual:  ', actual)
raise SystemExit(0 if right.all() else 1)
