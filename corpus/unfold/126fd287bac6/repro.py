# unfold accepts an invalid count (negative step)
# Found by fuzzops on tensorflow 2.22.0. Exits with 0 once the bug is gone.
import numpy as np
import tensorflow as tf

def move_axis(x, source, destination):
    order = list(range(x.shape.rank))
    place = order[destination]
    order.insert(place, order.pop(source))
    return tf.transpose(x, order)

def program(x):
    result = move_axis(tf.signal.frame(x, 1, -1, axis=0), 1, -1)
    return tuple(result) if isinstance(result, (tuple, list)) else (result,)

tf.config.set_visible_devices([], 'GPU')
x = tf.constant(np.array([1.0], 'float32'))
print('expected: an exception: the window must fit, and must move')
try:
    result = program(x)
    print('actual:', repr(result[0]))
except Exception as error:
    print('actual:', repr(error))
else:
    raise SystemExit(1)
