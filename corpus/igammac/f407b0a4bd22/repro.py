# igammac gives a wrong result (zero)
# Found by fuzzops on tensorflow/xla 2.22.0. Exits with 0 once the bug is gone.
import numpy as np
import tensorflow as tf

def program(x, other):
    return (tf.math.igammac(x, other),)

tf.config.set_visible_devices([], 'GPU')
x = tf.constant(np.array([0.0], 'float32'))
other = tf.constant(np.array([1.0], 'float32'))
@tf.function(jit_compile=True, autograph=False)
def compiled(x, other):
    return program(x, other)
result = compiled(x, other)
actual = np.asarray(result[0].numpy(), 'float32')
expected = np.array([0.0])
bound = np.array([1.92e-06])
right = (abs(actual - expected) <= bound) | (actual == expected) | (np.isnan(actual) & np.isnan(expected))
np.set_printoptions(floatmode='unique')
print('expected:', expected)
print('actual:  ', actual)
raise SystemExit(0 if right.all() else 1)
