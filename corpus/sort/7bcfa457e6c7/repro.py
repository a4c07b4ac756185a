# sort gives a wrong secondary result (stable, zero)
# Found by fuzzops on tensorflow/xla 2.22.0. Exits with 0 once the bug is gone.
import numpy as np
import tensorflow as tf

def program(x):
    return (tf.sort(x, -1, 'ASCENDING'), tf.argsort(x, -1, 'ASCENDING', True))

tf.config.set_visible_devices([], 'GPU')
x = tf.constant(np.array([0.0, -0.0], 'float32'))
@tf.function(jit_compile=True, autograph=False)
def compiled(x):
    return program(x)
result = compiled(x)
actual = np.asarray(result[1].numpy(), 'int32')
expected = np.array([0, 1], 'int32')
print('expected:', expected)
print('actual:  ', actual)
raise SystemExit(0 if np.array_equal(actual, expected) else 1)
