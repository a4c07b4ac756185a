# im2col gives a wrong result (NaN)
# Found by fuzzops on tensorflow/xla 2.22.0. Exits with 0 once the bug is gone.
import numpy as np
import tensorflow as tf

def reordered_channels(x, inner):
    order = tf.transpose(tf.reshape(tf.range(tf.shape(x)[-1]), [-1, inner]))
    return tf.gather(x, tf.reshape(order, [-1]), axis=-1)

def as_columns(patches, channels):
    batch, rows, columns, depth = tf.unstack(tf.shape(patches))
    listed = tf.reshape(reordered_channels(patches, channels), [batch, rows * columns, depth])
    return tf.transpose(listed, [0, 2, 1])

def program(x):
    return (as_columns(tf.image.extract_patches(tf.transpose(x, [0, 2, 3, 1]), [1, 1, 2, 1], [1, 1, 1, 1], [1, 1, 1, 1], 'VALID'), tf.shape(x)[1]),)

tf.config.set_visible_devices([], 'GPU')
x = tf.constant(np.array([[[[1.0, np.nan]]]], 'float32'))
@tf.function(jit_compile=True, autograph=False)
def compiled(x):
    return program(x)
result = compiled(x)
actual = np.asarray(result[0].numpy(), 'float32')
expected = np.array([[[1.0], [np.nan]]])
right = (actual == expected) | (np.isnan(actual) & np.isnan(expected))
np.set_printoptions(floatmode='unique')
print('expected:', expected)
print('actual:  ', actual)
raise SystemExit(0 if right.all() else 1)
