# kaiser_window raises InvalidArgumentError (periodic, zero window_length)
# Found by fuzzops on tensorflow 2.22.0. Exits with 0 once the bug is gone.
import numpy as np
import tensorflow as tf

def program():
    return (tf.signal.kaiser_window(0, 12.0, tf.as_dtype('float32')),)

tf.config.set_visible_devices([], 'GPU')
print('expected: an empty float32 tensor of shape (0,)')
print('actual, when found: InvalidArgumentError: Requires start <= limit when delta > 0: 0.5/-0.4', flush=True)
result = program()
print('actual:', np.asarray(result[0].numpy(), 'float32'))
