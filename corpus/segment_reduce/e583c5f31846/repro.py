# segment_reduce raises SystemError (reduce=prod, second-derivative by forward over forward)
# Found by fuzzops on tensorflow 2.22.0. Exits with 0 once the bug is gone.
import numpy as np
import tensorflow as tf

def accumulated_jvp(function, inputs, tangents, unconnected):
    with tf.autodiff.ForwardAccumulator(list(inputs), list(tangents)) as accumulator:
        results = [tf.identity(y) for y in function(*inputs)]
    return tuple(map(tf.convert_to_tensor, accumulator.jvp(results, unconnected)))

def program(x):
    return (tf.math.segment_prod(x, np.repeat(np.arange(2), (1, 1))),)

tf.config.set_visible_devices([], 'GPU')
print('expected: [1.0, 1.0]')
print('actual, when found: SystemError: <built-in method  of PyCapsule object at 0x7fe6716b8a50> returned a result with an exception set', flush=True)
def transformed(x, tangent_of_x):
    def results(x):
        return program(x)[0:1]
    def tangents(x):
        return accumulated_jvp(results, (x,), (tangent_of_x,), 'zero')
    return accumulated_jvp(tangents, (x,), (tangent_of_x,), 'zero')

x = tf.constant(np.array([1.0, 1.0], 'float32'))
tangent_of_x = tf.constant(np.array([1.0, 1.0], 'float32'))
result = transformed(x, tangent_of_x)
print('actual:', result)
