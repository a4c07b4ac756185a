# quantize_per_channel dies of an invalid memory access (invalid axis, negative axis)
# Found by fuzzops on tensorflow/xla 2.22.0. Exits with 0 once the bug is gone.
import signal
import numpy as np
import tensorflow as tf

def program(x, scales):
    result = tf.bitcast(tf.raw_ops.UniformQuantize(input=x, scales=scales, quantization_axis=-2, zero_points=tf.zeros_like(scales, tf.int32), Tout='qint8', quantization_min_val=tf.int8.min, quantization_max_val=tf.int8.max), 'int8')
    return tuple(result) if isinstance(result, (tuple, list)) else (result,)

tf.config.set_visible_devices([], 'GPU')
signal.signal(signal.SIGABRT, signal.SIG_DFL)  # A handler may hang on a damaged heap.
print('expected: an exception: the axis is out of range')
print('actual, when found: the process ends with SIGSEGV', flush=True)
x = tf.constant(np.array([1.0], 'float32'))
scales = tf.constant(np.array([1.0], 'float32'))
try:
    @tf.function(jit_compile=True, autograph=False)
    def compiled(x, scales):
        return program(x, scales)
    result = compiled(x, scales)
    print('actual:', repr(result[0]))
except Exception as error:
    print('actual:', repr(error))
