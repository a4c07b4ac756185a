# dequantize gives a wrong result (huge zero_point, integers, negative values)
# Found by fuzzops on tensorflow 2.22.0. Exits with 0 once the bug is gone.
import numpy as np
import tensorflow as tf

def program(x):
    return (tf.raw_ops.UniformDequantize(input=tf.bitcast(x, 'q' + x.dtype.name), scales=0.3333333333333333, zero_points=2147483647, Tout=tf.float32, quantization_min_val=x.dtype.min, quantization_max_val=x.dtype.max),)

tf.config.set_visible_devices([], 'GPU')
x = tf.constant(np.array([-2], 'int32'))
result = program(x)
actual = np.asarray(result[0].numpy(), 'float32')
expected = np.array([-715827883.0])
bound = np.array([225.0])
right = (abs(actual - expected) <= bound) | (actual == expected) | (np.isnan(actual) & np.isnan(expected))
np.set_printoptions(floatmode='unique')
print('expected:', expected)
print('actual:  ', actual)
raise SystemExit(0 if right.all() else 1)
