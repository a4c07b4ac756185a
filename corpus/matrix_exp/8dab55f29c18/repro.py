# matrix_exp gives a wrong second derivative (second-derivative by forward over forward)
# Found by fuzzops on tensorflow 2.22.0. Exits with 0 once the bug is gone.
import numpy as np
import tensorflow as tf

def accumulated_jvp(function, inputs, tangents, unconnected):
    with tf.autodiff.ForwardAccumulator(list(inputs), list(tangents)) as accumulator:
        results = [tf.identity(y) for y in function(*inputs)]
    return tuple(map(tf.convert_to_tensor, accumulator.jvp(results, unconnected)))

def program(x):
    return (tf.linalg.expm(x),)

tf.config.set_visible_devices([], 'GPU')
def transformed(x, tangent_of_x):
    def results(x):
        return program(x)[0:1]
    def tangents(x):
        return accumulated_jvp(results, (x,), (tangent_of_x,), 'zero')
    return accumulated_jvp(tangents, (x,), (tangent_of_x,), 'zero')

x = tf.constant(np.array([[1.0]], 'float32'))
tangent_of_x = tf.constant(np.array([[1.0]], 'float32'))
result = transformed(x, tangent_of_x)
actual = np.asarray(result[0].numpy(), 'float32')
expected = np.array([[2.7182791392008463]])
bound = np.array([[0.0056]])
right = (abs(actual - expected) <= bound) | (actual == expected) | (np.isnan(actual) & np.isnan(expected))
np.set_printoptions(floatmode='unique')
print('expected:', expected)
print('actual:  ', actual)
raise SystemExit(0 if right.all() else 1)
