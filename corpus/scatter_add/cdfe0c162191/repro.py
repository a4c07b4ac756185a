# scatter_add accepts an invalid index
# Found by fuzzops on tensorflow/xla 2.22.0. Exits with 0 once the bug is gone.
import numpy as np
import tensorflow as tf

def element_coordinates(index, dim):
    lengths = tf.unstack(tf.shape(index, index.dtype))
    grids = list(tf.meshgrid(*map(tf.range, lengths), indexing='ij'))
    grids[dim] = index
    return tf.stack(grids, -1)

def program(x, index, src):
    result = tf.tensor_scatter_nd_add(x, element_coordinates(index, 0), tf.slice(src, [0], tf.shape(index)))
    return tuple(result) if isinstance(result, (tuple, list)) else (result,)

tf.config.set_visible_devices([], 'GPU')
x = tf.constant(np.array([1.0], 'float32'))
index = tf.constant(np.array([1073741824], 'int64'))
src = tf.constant(np.array([1.0], 'float32'))
print('expected: an exception: an index is out of range')
try:
    @tf.function(jit_compile=True, autograph=False)
    def compiled(x, index, src):
        return program(x, index, src)
    result = compiled(x, index, src)
    print('actual:', repr(result[0]))
except Exception as error:
    print('actual:', repr(error))
else:
    raise SystemExit(1)
