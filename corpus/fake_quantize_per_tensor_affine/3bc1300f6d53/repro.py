# fake_quantize_per_tensor_affine raises InvalidArgumentError in backward (rank 7+)
# Found by fuzzops on tensorflow 2.22.0. Exits with 0 once the bug is gone.
import numpy as np
import tensorflow as tf

def program(x):
    return (tf.quantization.fake_quant_with_min_max_args(x, 0.0, 1.0, num_bits=2, narrow_range=True),)

tf.config.set_visible_devices([], 'GPU')
print('expected: gradients')
print('actual, when found: InvalidArgumentError: We only handle up to Tensor::dims() up to 8, not 9', flush=True)
x = tf.constant(np.array([[[[[[[[[1.0]]]]]]]]], 'float32'))
upstream = tf.constant(np.array([[[[[[[[[1.0]]]]]]]]], 'float32'))
with tf.GradientTape() as tape:
    tape.watch(leaves := [x])
    result = program(x)
    targets = [tf.identity(result[0])]
found = tape.gradient(targets, leaves, [upstream])
gradients = [None if g is None else tf.convert_to_tensor(g) for g in found]
print('actual:', [None if g is None else np.asarray(g.numpy(), 'float32') for g in gradients])
