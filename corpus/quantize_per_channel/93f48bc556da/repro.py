# quantize_per_channel gives a wrong result (dtype, dtype: integers, zero_points)
# Found by fuzzops on tensorflow 2.22.0. Exits with 0 once the bug is gone.
import numpy as np
import tensorflow as tf

def program(x, scales, zero_points):
    return (tf.bitcast(tf.raw_ops.UniformQuantize(input=x, scales=scales, quantization_axis=0, zero_points=tf.cast(zero_points, tf.int32), Tout='qint32', quantization_min_val=tf.int32.min, quantization_max_val=tf.int32.max), 'int32'),)

tf.config.set_visible_devices([], 'GPU')
x = tf.constant(np.array([2.0], 'float32'))
scales = tf.constant(np.array([1.0], 'float32'))
zero_points = tf.constant(np.array([2147483646], 'int64'))
result = program(x, scales, zero_points)
actual = np.asarray(result[0].numpy(), 'int32')
expected = np.array([2147483647], 'int32')
bound = np.array([np.longdouble('255.0')])
print('expected:', expected)
print('actual:  ', actual)
raise SystemExit(0 if (abs(actual - expected.astype(float)) <= bound).all() else 1)
