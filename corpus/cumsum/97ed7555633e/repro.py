# cumsum gives a wrong result (8+ elements, half precision)
# Found by fuzzops on tensorflow 2.22.0. Exits with 0 once the bug is gone.
import numpy as np
import tensorflow as tf

def program(x):
    return (tf.math.cumsum(x, 0),)

tf.config.set_visible_devices([], 'GPU')
x = np.full((67,), 0.1, 'float16')
x.flat[[0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15]] = [1.0, 1.0, 1.0, 1.0, 1.0, 1.0, 1.0, 1.0, 1.0, 1.0, 1.0, 1.0, 1.0, 1.0, 1.0, 1.0]
x = tf.constant(x)
result = program(x)
actual = np.asarray(result[0].numpy(), 'float16')
actual = actual.reshape(-1)[[21, 22, 23, 24, 25, 26, 27, 28]]
expected = np.array([16.599853515625, 16.6998291015625, 16.7998046875, 16.8997802734375, 16.999755859375, 17.0997314453125, 17.19970703125, 17.2996826171875])
bound = np.array([0.0326, 0.0328, 0.033, 0.0332, 0.0334, 0.0336, 0.0338, 0.034])
right = (abs(actual - expected) <= bound) | (actual == expected) | (np.isnan(actual) & np.isnan(expected))
np.set_printoptions(floatmode='unique')
print('expected:', expected)
print('actual:  ', actual)
raise SystemExit(0 if right.all() else 1)
