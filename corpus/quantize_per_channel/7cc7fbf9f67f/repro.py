# quantize_per_channel gives a wrong result (large values)
# Found by fuzzops on tensorflow 2.22.0. Exits with 0 once the bug is gone.
import numpy as np
import tensorflow as tf

def program(x, scales):
    return (tf.bitcast(tf.raw_ops.UniformQuantize(input=x, scales=scales, quantization_axis=0, zero_points=tf.zeros_like(scales, tf.int32), Tout='qint8', quantization_min_val=tf.int8.min, quantization_max_val=tf.int8.max), 'int8'),)

tf.config.set_visible_devices([], 'GPU')
x = tf.constant(np.array([4000000000.0], 'float32'))
scales = tf.constant(np.array([1.0], 'float32'))
result = program(x, scales)
actual = np.asarray(result[0].numpy(), 'int8')
expected = np.array([127], 'int8')
print('expected:', expected)
print('actual:  ', actual)
raise SystemExit(0 if np.array_equal(actual, expected) else 1)
