# conv_transpose3d raises InvalidArgumentError (dilation, rank 5+)
# Found by fuzzops on tensorflow 2.22.0. Exits with 0 once the bug is gone.
import numpy as np
import tensorflow as tf

def conv_transpose(x, filters, stride, padding, output_padding, dilation):
    shape, kernel = (tf.unstack(tf.shape(x)), tf.unstack(tf.shape(filters)))
    axes = zip(shape[1:-1], kernel[:-2], stride, output_padding, dilation, strict=True)
    sizes = [(n - 1) * step + gap * (k - 1) + 1 + extra for n, k, step, extra, gap in axes]
    wanted = tf.stack([shape[0], *sizes, kernel[-2]])
    result = tf.nn.conv_transpose(x, filters, wanted, list(stride), 'VALID', dilations=list(dilation))
    kept = (slice(None), *(slice(side, -side or None) for side in padding))
    return result[kept]

def program(x, weight):
    return (tf.transpose(conv_transpose(tf.transpose(x, [0, 2, 3, 4, 1]), tf.transpose(weight, [2, 3, 4, 1, 0]), (1, 1, 1), (0, 0, 0), (0, 0, 0), (1, 1, 2)), [0, 4, 1, 2, 3]),)

tf.config.set_visible_devices([], 'GPU')
print('expected: [1.0]')
print('actual, when found: InvalidArgumentError: Current CPU implementation does not yet support dilation rates larger than 1.', flush=True)
x = tf.constant(np.array([[[[[1.0]]]]], 'float32'))
weight = tf.constant(np.array([[[[[1.0]]]]], 'float32'))
result = program(x, weight)
print('actual:', np.asarray(result[0].numpy(), 'float32'))
