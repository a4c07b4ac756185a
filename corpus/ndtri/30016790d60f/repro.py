# ndtri gives a wrong result (small values)
# Found by fuzzops on tensorflow/xla 2.22.0. Exits with 0 once the bug is gone.
import numpy as np
import tensorflow as tf

def program(x):
    return (tf.math.ndtri(x),)

tf.config.set_visible_devices([], 'GPU')
x = tf.constant(np.array([1e-08], 'float32'))
@tf.function(jit_compile=True, autograph=False)
def compiled(x):
    return program(x)
result = compiled(x)
actual = np.asarray(result[0].numpy(), 'float32')
expected = np.array([-5.6120012452261925])
bound = np.array([1.34e-05])
right = (abs(actual - expected) <= bound) | (actual == expected) | (np.isnan(actual) & np.isnan(expected))
np.set_printoptions(floatmode='unique')
print('expected:', expected)
print('actual:  ', actual)
raise SystemExit(0 if right.all() else 1)
