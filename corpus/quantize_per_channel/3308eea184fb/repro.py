# quantize_per_channel raises InvalidArgumentError
# Found by fuzzops on tensorflow/xla 2.22.0. Exits with 0 once the bug is gone.
import numpy as np
import tensorflow as tf

def program(x, scales):
    return (tf.bitcast(tf.raw_ops.UniformQuantize(input=x, scales=scales, quantization_axis=0, zero_points=tf.zeros_like(scales, tf.int32), Tout='qint8', quantization_min_val=tf.int8.min, quantization_max_val=tf.int8.max), 'int8'),)

tf.config.set_visible_devices([], 'GPU')
print('expected: [[1]]')
print('actual, when found: InvalidArgumentError: TF to XLA legalization failed: <unknown>:0: error: loc(fused["UniformQuantize:", "UniformQuantize"]): failed to legalize operation \'chlo.broadcast_divide\' that was explicitly marked illegal: %4 = "chlo.broadcast_divide"(%arg0, %0) <{broadcast_dimensions = array<i64: 0>}> : (ten', flush=True)
x = tf.constant(np.array([[1.0]], 'float32'))
scales = tf.constant(np.array([1.0], 'float32'))
@tf.function(jit_compile=True, autograph=False)
def compiled(x, scales):
    return program(x, scales)
result = compiled(x, scales)
print('actual:', np.asarray(result[0].numpy(), 'int8'))
