# dequantize_per_channel gives a wrong result (integers, negative values, zero_points)
# Found by fuzzops on tensorflow 2.22.0. Exits with 0 once the bug is gone.
import numpy as np
import tensorflow as tf

def program(x, scales, zero_points):
    return (tf.raw_ops.UniformDequantize(input=tf.bitcast(x, 'q' + x.dtype.name), scales=scales, quantization_axis=0, zero_points=tf.cast(zero_points, tf.int32), Tout=tf.float32, quantization_min_val=x.dtype.min, quantization_max_val=x.dtype.max),)

tf.config.set_visible_devices([], 'GPU')
x = tf.constant(np.array([-2], 'int32'))
scales = tf.constant(np.array([1.0], 'float32'))
zero_points = tf.constant(np.array([2147483647], 'int64'))
result = program(x, scales, zero_points)
actual = np.asarray(result[0].numpy(), 'float32')
expected = np.array([-2147483649.0])
bound = np.array([579.0])
right = (abs(actual - expected) <= bound) | (actual == expected) | (np.isnan(actual) & np.isnan(expected))
np.set_printoptions(floatmode='unique')
print('expected:', expected)
print('actual:  ', actual)
raise SystemExit(0 if right.all() else 1)
