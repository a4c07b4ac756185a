# meshgrid accepts an invalid rank
# Found by fuzzops on tensorflow 2.22.0. Exits with 0 once the bug is gone.
import numpy as np
import tensorflow as tf

def program(tensors_0):
    result = tuple(tf.meshgrid(*(tensors_0,), indexing='ij'))
    return tuple(result) if isinstance(result, (tuple, list)) else (result,)

tf.config.set_visible_devices([], 'GPU')
tensors_0 = tf.constant(np.array([[1.0]], 'float32'))
print('expected: an exception: the tensors must be vectors or 0-d')
try:
    result = program(tensors_0)
    print('actual:', repr(result[0]))
except Exception as error:
    print('actual:', repr(error))
else:
    raise SystemExit(1)
