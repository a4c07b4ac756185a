# kaiser_window gives a wrong result (beta, dtype: float64, periodic)
# Found by fuzzops on tensorflow 2.22.0. Exits with 0 once the bug is gone.
import numpy as np
import tensorflow as tf

def program():
    return (tf.signal.kaiser_window(2, 8.6, tf.as_dtype('float64')),)

tf.config.set_visible_devices([], 'GPU')
result = program()
actual = np.asarray(result[0].numpy(), 'float64')
expected = np.array([0.0013325139979024198, 0.0013325139979024198])
bound = np.array([7.21e-17, 7.21e-17])
right = (abs(actual - expected) <= bound) | (actual == expected) | (np.isnan(actual) & np.isnan(expected))
np.set_printoptions(floatmode='unique')
print('expected:', expected)
print('actual:  ', actual)
raise SystemExit(0 if right.all() else 1)
