# arange dies with SIGABRT (dtype, dtype: int64, dtype: integers, dtype: unsigned integers, negative step, scalar end, scalar start)
# Found by fuzzops on tensorflow 2.22.0. Exits with 0 once the bug is gone.
import numpy as np
import tensorflow as tf

def program():
    return (tf.range(1, 1, -1, dtype='uint64'),)

tf.config.set_visible_devices([], 'GPU')
print('expected: an empty uint64 tensor of shape (0,)')
print('actual, when found: the process ends with SIGABRT: Check failed: !PyErr_Occurred()', flush=True)
result = program()
print('actual:', np.asarray(result[0].numpy(), 'uint64'))
