# adaptive_max_pool3d gives a wrong result (half precision, NaN, rank 5+)
# Found by fuzzops on tensorflow/xla 2.22.0. Exits with 0 once the bug is gone.
import numpy as np
import tensorflow as tf

def program(x):
    return (tf.transpose(tf.nn.max_pool3d(tf.transpose(x, [0, 2, 3, 4, 1]), [1, 1, 2], [1, 1, 2], 'VALID'), [0, 4, 1, 2, 3]),)

tf.config.set_visible_devices([], 'GPU')
x = tf.constant(np.array([[[[[np.nan, 1.0]]]]], 'float16'))
@tf.function(jit_compile=True, autograph=False)
def compiled(x):
    return program(x)
result = compiled(x)
actual = np.asarray(result[0].numpy(), 'float16')
expected = np.array([[[[[np.nan]]]]])
right = (actual == expected) | (np.isnan(actual) & np.isnan(expected))
np.set_printoptions(floatmode='unique')
print('expected:', expected)
print('actual:  ', actual)
raise SystemExit(0 if right.all() else 1)
