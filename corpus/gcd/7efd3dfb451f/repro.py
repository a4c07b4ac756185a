# gcd hangs (huge values, integers, negative values)
# Found by fuzzops on tensorflow 2.22.0. Exits with 0 once the bug is gone.
import faulthandler
import numpy as np
import tensorflow as tf

def program(x, other):
    return (tf.experimental.numpy.gcd(x, other),)

tf.config.set_visible_devices([], 'GPU')
faulthandler.dump_traceback_later(30, exit=True)
print('expected: [1]')
print('actual, when found: no answer', flush=True)
x = tf.constant(np.array([1], 'int32'))
other = tf.constant(np.array([-2147483648], 'int32'))
result = program(x, other)
print('actual:', np.asarray(result[0].numpy(), 'int32'))
