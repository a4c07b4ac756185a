# logspace gives a wrong result (base, dtype: float64, scalar end, scalar start)
# Found by fuzzops on tensorflow 2.22.0. Exits with 0 once the bug is gone.
import numpy as np
import tensorflow as tf

def program():
    return (tf.experimental.numpy.logspace(1.0, 10, 2, base=2.718281828459045, dtype='float64'),)

tf.config.set_visible_devices([], 'GPU')
result = program()
actual = np.asarray(result[0].numpy(), 'float64')
expected = np.array([2.718281828459045, 22026.465794806703])
bound = np.array([2.47e-14, 2.57e-10])
right = (abs(actual - expected) <= bound) | (actual == expected) | (np.isnan(actual) & np.isnan(expected))
np.set_printoptions(floatmode='unique')
print('expected:', expected)
print('actual:  ', actual)
raise SystemExit(0 if right.all() else 1)
